package dev.weir.replay.causal;

/**
 * Tests whether posts depend on events. Open-loop arrivals have the same rate at any time since the latest event, so
 * the number of posts in each bucket of that age is proportional to the time spent in it.
 */
final class HazardHistogram {
    private static final int BUCKET_COUNT = Long.SIZE + 1;
    /** More posts of one series do not change its verdict. */
    private static final int MAX_POSTS = 200;

    private static final int CONTROLS_PER_START = 4;
    private static final double GOLDEN_FRACTION = 0.6180339887498949;

    /** The gain that dependence needs, in total and per post. The latter tolerates small sampling biases. */
    private static final double EVIDENCE_NATS = 4;

    private static final double EVIDENCE_NATS_PER_POST = 0.12;

    private final int[] observedCounts = new int[BUCKET_COUNT];
    private final double[] expectedCounts = new double[BUCKET_COUNT];
    private int postCount;

    /** Adds the observed posts of a phase, and samples of the time during which a post would have been observed. */
    void addPhase(Series series, Phase phase, EventStream events, MessageTimeline timeline, Censoring censoring) {
        double[] exposuresNs = new double[BUCKET_COUNT];
        double totalExposureNs = 0;
        int phasePostCount = 0;

        for (int position = phase.from(); position < phase.to() && postCount + phasePostCount < MAX_POSTS; position++) {
            int message = series.getMessage(position);
            long startNs = timeline.getStartNs(message);
            long availableNs = censoring.getAvailableNs(message);
            if (position > 0)
                availableNs = Math.min(availableNs, startNs - timeline.getStartNs(series.getMessage(position - 1)));
            if (availableNs == 0) continue;
            double offset = timeline.getRank(message) * GOLDEN_FRACTION % 1;
            for (int control = 0; control < CONTROLS_PER_START; control++) {
                long timeNs = startNs - availableNs + (long) (availableNs * (control + offset) / CONTROLS_PER_START);
                if (censoring.isLinkBlocked(series, timeNs)) continue;
                exposuresNs[getBucket(events, events.findLatest(timeNs), timeNs)] += (double) availableNs;
                totalExposureNs += (double) availableNs;
            }
            if (!censoring.getState(message).isObserved()) continue;
            observedCounts[getBucket(events, events.findLatest(startNs), startNs)]++;
            phasePostCount++;
        }
        postCount += phasePostCount;
        for (int bucket = 0; bucket < BUCKET_COUNT && totalExposureNs > 0; bucket++)
            expectedCounts[bucket] += phasePostCount * exposuresNs[bucket] / totalExposureNs;
    }

    /** Adds one post at {@code timeNs} that follows event {@code latest} of {@code events}. */
    void addPost(EventStream events, int latest, long timeNs) {
        observedCounts[getBucket(events, latest, timeNs)]++;
        postCount++;
    }

    /** Adds the probability {@code weight} of such a post under the null hypothesis. */
    void addControl(EventStream events, int latest, long timeNs, double weight) {
        expectedCounts[getBucket(events, latest, timeNs)] += weight;
    }

    private static int getBucket(EventStream events, int latest, long timeNs) {
        return latest < 0 ? Long.SIZE : Long.numberOfLeadingZeros(timeNs - events.timesNs[latest] + 1);
    }

    void addAll(HazardHistogram other) {
        postCount += other.postCount;
        for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
            observedCounts[bucket] += other.observedCounts[bucket];
            expectedCounts[bucket] += other.expectedCounts[bucket];
        }
    }

    int getPostCount() {
        return postCount;
    }

    /** Returns the gain of a rate for each bucket over one rate, less the threshold for dependence. */
    double computeEvidenceNats() {
        return computeGainNats() - EVIDENCE_NATS - EVIDENCE_NATS_PER_POST * postCount;
    }

    /** Returns whether the gain is well below that threshold. */
    boolean isUniform() {
        return computeGainNats() < EVIDENCE_NATS_PER_POST * postCount / 2;
    }

    private double computeGainNats() {
        double gainNats = 0;
        for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
            int count = observedCounts[bucket];
            if (count > 0)
                gainNats += count * GapStatistics.computeLog((count + 0.5) / (expectedCounts[bucket] + 0.5)) - 0.5;
        }
        return gainNats;
    }
}
