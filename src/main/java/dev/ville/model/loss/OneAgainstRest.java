package dev.ville.model.loss;

/** A loss that knows only two kinds of class: one, and all others. */
sealed interface OneAgainstRest extends Loss permits ConditionalLoss, CostLoss, Ranking {}
