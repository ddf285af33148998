package dev.ville.input.file;

import java.util.function.Consumer;

/**
 * What the reader of one file knows beside its bytes.
 *
 * @param given the spellings that the user gave
 * @param notes hears of what is left out or assumed, in words that follow the file's name
 */
record Reading(Roles roles, ColumnStyle given, Siblings siblings, Consumer<String> notes) {}
