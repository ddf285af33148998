package dev.ville.state;

/** The tags of stored sections. A tag is never given to another section, and its fields only grow by nested sections. */
public enum Section {
    // A monitor's head, which nearly every record changes.
    COUNTS(1),
    REJECTED(2),
    POSITIONS(3),
    SILENCE(4),
    QUEUE(5),
    WAIT_CLOCK(6),
    LABEL_DELAY(7),
    HABITS(8),
    OWN_SERIES(9),
    SEGMENTS(10),
    MODELS(11),
    JOBS(12),
    POSTERIOR(13),

    // Within its positions.
    TOPIC_IDS(60),

    // Its setup.
    SETTINGS(14),
    EPOCH(15),

    // Any series.
    NAME(16),
    SUMS(17),
    LAST_LOSS(18),
    INCIDENTS(19),

    // The comparison of models.
    PAIRS(20),
    ENSEMBLE(21),

    // An active posterior.
    CERTIFICATE(22),
    EVIDENCE(23),
    DEPLOYED(24),

    // What is known of an id, and a slot of the queue.
    ID(25),
    ANSWER(26),
    REQUEST(27),
    SLOT(28),
    SAMPLE(29),

    // A stored sample.
    FEATURES(30),
    SEGMENT(31),
    SERVED(32),
    MODEL_OUTPUTS(33),

    // What the verdict rests on: in the head, in any series, and with an id or a slot.
    PENDING(34),
    HELD(35),
    HOLES(36),
    VERDICT(37),
    OUTPUTS(38),
    ORPHAN(39),
    CARRIED(40),
    BALANCE(41),
    UNASKED(42),
    // What the input has looked like: within the head's habits, beside them, and with an id.
    CLASSES(43),
    SCORES(44),
    CHRONOLOGY(45),
    LABEL_CHRONOLOGY(46),
    AMBIGUITY(47),
    MATCHING(48),
    SOURCE(49),
    IMPLIED_CHRONOLOGY(50),
    RIVAL_LABEL(51),

    // What a stored sample was marked with.
    MARKS(52),

    // Further metrics, versions and the outlook: in the head, in a metric's entry, and in any series.
    METRICS(53),
    VERSIONS(54),
    RELEASE(55),
    CELLS(56),
    REFUSAL(57),
    NEGATIVES(58),
    OUTLOOK(59),
    UNPLACED(61),
    CUT_OFF(62),
    SIGHTED(63),

    // An active posterior's trial.
    TRIAL(64),
    AGAINST_SERVED(65),
    AGAINST_TRIVIAL(66),

    // The shared configuration: the revision that a partition runs, and that in which a monitor was made.
    REVISION(67),
    BIRTH(68),

    // What is left of a deleted monitor.
    GRAVE(69),

    // Records that wait for a slow monitor: their line, and each of them.
    LINE(70),
    DEFERRED(71),

    // The further ids that share a slot of the queue.
    MORE_IDS(72);

    final byte tag;

    Section(int tag) {
        this.tag = (byte) tag;
    }
}
