package dev.weir.replay.causal;

import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.List;

/** What the messages of one phase of a series wait for. */
sealed interface Rule {
    FlowPattern.Kind getKind();

    /** Nothing: a timer posts them if {@code isPeriodic}, and otherwise they arrive at random. */
    record OpenLoop(boolean isPeriodic) implements Rule {
        @Override
        public FlowPattern.Kind getKind() {
            return FlowPattern.Kind.CLOCK;
        }
    }

    /** The search found no rule. {@link PhaseResolver} replaces this one. */
    record Unexplained() implements Rule {
        @Override
        public FlowPattern.Kind getKind() {
            return FlowPattern.Kind.HAPPENED_BEFORE;
        }
    }

    /** Each message has its own event in each of one or more streams, found by counting. */
    record Counted(List<Term> terms) implements Rule {
        int getCycleLength() {
            return terms.getFirst().lags().size();
        }

        /** Returns the time of the last event for {@code position}; Long.MIN_VALUE before the first event of all terms. */
        long getTriggerNs(int position) {
            long triggerNs = Long.MIN_VALUE;
            for (int i = 0; i < terms.size(); i++) {
                long event = terms.get(i).getEventIndex(position);
                long[] timesNs = terms.get(i).source().events().timesNs;
                if (event >= 0)
                    triggerNs =
                            Math.max(triggerNs, event < timesNs.length ? timesNs[(int) event] : MessageTimeline.NEVER);
            }
            return triggerNs;
        }

        @Override
        public FlowPattern.Kind getKind() {
            // A delivery characterizes the application better than a completion that is awaited with it.
            FlowPattern.Kind kind = terms.getFirst().source().kind();
            for (Term term : terms)
                if (term.source().kind().compareTo(kind) > 0)
                    kind = term.source().kind();
            return kind;
        }
    }

    /**
     * Each message has its own event in a stream that it shares with the host's other series. See {@link HostLoop}.
     *
     * @param eventIndexes the event of each position in the series, or -1
     * @param unmatchedCount the number of messages of the loop that have no event
     */
    record Matched(TriggerSource source, IntList eventIndexes, int unmatchedCount) implements Rule {
        @Override
        public FlowPattern.Kind getKind() {
            return source.kind();
        }
    }

    /** Each message waits until the previous one has been sent, and for every event since that one's start. */
    record Gathered(TriggerSource source) implements Rule {
        @Override
        public FlowPattern.Kind getKind() {
            return source.kind();
        }
    }

    /**
     * A step of {@code messageCount} messages for every {@code eventCount} events, offset by a lag.
     *
     * @param lags the lag for each position in a cycle; more than one if the series repeats a sequence of different steps
     */
    record Term(TriggerSource source, int eventCount, int messageCount, LongList lags) {
        long getMaxLag() {
            return lags.longStream().max().orElseThrow();
        }

        /** Returns the event index for the message at {@code position}; it may lie outside the stream. */
        long getEventIndex(int position) {
            long index = (long) position * eventCount - lags.getLong(lags.size() == 1 ? 0 : position % lags.size());
            return messageCount == 1 ? index : Math.floorDiv(index, messageCount);
        }

        boolean isStepContinuation(int position) {
            return messageCount > 1 && position > 0 && getEventIndex(position - 1) == getEventIndex(position);
        }

        Term withLag(long lag) {
            return new Term(source, eventCount, messageCount, LongList.of(lag));
        }
    }
}
