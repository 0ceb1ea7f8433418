package dev.weir.experiment.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** Generated workloads with known dependencies. Host 0 receives the most. Think times vary by half either way. */
public enum ReferenceWorkload implements GeneratedWorkload {
    /** Seven loops in which host 0 requests 128 KiB from a server. */
    REQUEST_REPLY {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int server = 1; server <= 7; server++) {
                String reply = "";
                for (int round = 0; round < 60; round++) {
                    String request = script.addAfter(0, server, "send", 256, reply, 20_000);
                    reply = script.addAfter(server, 0, "write", 131_072, request, 5_000);
                }
            }
        }
    },

    /** Eight hosts, each of which sends a chunk when it has received the previous one. */
    RING {
        @Override
        public void writeScript(WorkloadScript script) {
            String[] sent = createEmptyIds(8);
            for (int step = 0; step < 56; step++) {
                String[] previous = sent.clone();
                for (int host = 0; host < 8; host++)
                    sent[host] =
                            script.addAfter(host, (host + 1) % 8, "write", 131_072, previous[(host + 7) % 8], 5_000);
            }
        }
    },

    /** Host 0 queries eight workers, and again when all have replied. */
    PARTITION_AGGREGATE {
        @Override
        public void writeScript(WorkloadScript script) {
            String replies = "";
            for (int round = 0; round < 40; round++) {
                StringJoiner nextReplies = new StringJoiner(" ");
                long thinkNs = script.drawUniform(20_000);
                for (int worker = 1; worker <= 8; worker++) {
                    String request = script.addMessage(0, worker, "send", 256, 0, replies, thinkNs);
                    nextReplies.add(script.addAfter(worker, 0, "write", 131_072, request, 10_000));
                }
                replies = nextReplies.toString();
            }
        }
    },

    /** Six hosts write to one, each with four messages outstanding. */
    WINDOWED {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int writer = 1; writer <= 6; writer++) {
                List<String> ids = new ArrayList<>(Collections.nCopies(4, ""));
                for (int i = 0; i < 200; i++) ids.add(script.addAfter(writer, 0, "write", 32_768, ids.get(i), 10_000));
            }
        }
    },

    STORAGE_DEPTH_1 {
        @Override
        public void writeScript(WorkloadScript script) {
            writeStorage(script, 1);
        }
    },

    STORAGE_DEPTH_2 {
        @Override
        public void writeScript(WorkloadScript script) {
            writeStorage(script, 2);
        }
    },

    STORAGE_DEPTH_8 {
        @Override
        public void writeScript(WorkloadScript script) {
            writeStorage(script, 8);
        }
    },

    /** Three clients keep four reads of mixed sizes in flight. Host 0 writes the data and a status after a disk delay. */
    FILE_SERVER {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int client = 1; client <= 3; client++) {
                List<String> statuses = new ArrayList<>(Collections.nCopies(4, ""));
                for (int i = 0; i < 120; i++) {
                    String call = script.addAfter(client, 0, "send", 128, statuses.get(i), 15_000);
                    long diskNs = script.drawUniform(30_000);
                    script.addMessage(0, client, "write", 16_384L << script.random.nextInt(4), 0, call, diskNs);
                    statuses.add(script.addMessage(0, client, "send", 64, 0, call, diskNs));
                }
            }
        }
    },

    /** Five hosts each READ blocks from random peers, with three READs in flight. */
    SHUFFLE {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int host = 0; host < 5; host++) {
                List<String> blocks = new ArrayList<>(Collections.nCopies(3, ""));
                for (int i = 0; i < 120; i++)
                    blocks.add(script.addAfter(
                            host, (host + 1 + script.random.nextInt(4)) % 5, "read", 98_304, blocks.get(i), 8_000));
            }
        }
    },

    /** Six hosts write to one at random times, offering 17 Gb/s in total. */
    POISSON {
        @Override
        public void writeScript(WorkloadScript script) {
            writePoisson(script, 180_000);
        }
    },

    /** Six hosts exchange messages in rounds. Those to host 0 are eight times as large, and all sizes vary. */
    SKEWED_ALL_TO_ALL {
        @Override
        public void writeScript(WorkloadScript script) {
            String[] received = createEmptyIds(6);
            for (int round = 0; round < 30; round++) {
                String[] previous = received;
                received = createEmptyIds(6);
                for (int src = 0; src < 6; src++) {
                    long thinkNs = script.drawUniform(15_000);
                    for (int step = 1; step < 6; step++) {
                        int dst = (src + step) % 6;
                        long bytes = script.drawUniform(dst == 0 ? 262_144 : 32_768);
                        received[dst] += " " + script.addMessage(src, dst, "write", bytes, 0, previous[src], thinkNs);
                    }
                }
            }
        }
    },

    /** An all-reduce of 512 KiB on eight hosts by recursive halving and doubling, with computation in between. */
    HALVING_DOUBLING {
        @Override
        public void writeScript(WorkloadScript script) {
            writeHalvingDoubling(script, true);
        }
    },

    /** The same without waiting for sends, so that ranks drift apart by whole iterations. */
    HALVING_DOUBLING_ASYNC {
        @Override
        public void writeScript(WorkloadScript script) {
            writeHalvingDoubling(script, false);
        }
    },

    /** Activations pass four stages to host 0 and gradients return, with four micro-batches in flight. */
    PIPELINE {
        @Override
        public void writeScript(WorkloadScript script) {
            List<String> finished = new ArrayList<>(Collections.nCopies(4, ""));
            for (int batch = 0; batch < 100; batch++) {
                String id = finished.get(batch);
                for (int stage = 3; stage > 0; stage--)
                    id = script.addAfter(stage, stage - 1, "write", 262_144, id, 20_000);
                for (int stage = 0; stage < 3; stage++)
                    id = script.addAfter(stage, stage + 1, "write", 131_072, id, 30_000);
                finished.add(id);
            }
        }
    },

    /** Three clients, with two writes in flight each, write through a chain of three replicas whose tail replies. */
    CHAIN_REPLICATION {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int client = 3; client < 6; client++) {
                List<String> replies = new ArrayList<>(Collections.nCopies(2, ""));
                for (int i = 0; i < 100; i++) {
                    String id = script.addAfter(client, 0, "write", 65_536, replies.get(i), 20_000);
                    id = script.addAfter(0, 1, "write", 65_536, id, 3_000);
                    id = script.addAfter(1, 2, "write", 65_536, id, 3_000);
                    replies.add(script.addAfter(2, client, "send", 64, id, 3_000));
                }
            }
        }
    },

    /** Host 0 copies each write of two clients to three replicas, and replies when the two fast ones have confirmed. */
    QUORUM_REPLICATION {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int client = 4; client < 6; client++) {
                String reply = "";
                for (int i = 0; i < 100; i++) {
                    String request = script.addAfter(client, 0, "write", 65_536, reply, 20_000);
                    long thinkNs = script.drawUniform(3_000);
                    String quorum = "";
                    for (int replica = 1; replica <= 3; replica++) {
                        String copy = script.addMessage(0, replica, "write", 65_536, 0, request, thinkNs);
                        String confirmation =
                                script.addAfter(replica, 0, "send", 64, copy, replica == 3 ? 30_000 : 5_000);
                        if (replica < 3) quorum += " " + confirmation;
                    }
                    reply = script.addAfter(0, client, "send", 64, quorum, 2_000);
                }
            }
        }
    },

    /** Nine ranks on a torus exchange halos with four neighbours, and compute when all four have arrived. */
    STENCIL {
        @Override
        public void writeScript(WorkloadScript script) {
            String[] received = createEmptyIds(9);
            for (int step = 0; step < 30; step++) {
                String[] previous = received;
                received = createEmptyIds(9);
                for (int rank = 0; rank < 9; rank++) {
                    long thinkNs = script.drawUniform(40_000);
                    int row = rank / 3 * 3;
                    for (int peer :
                            new int[] {row + (rank + 1) % 3, row + (rank + 2) % 3, (rank + 3) % 9, (rank + 6) % 9})
                        received[peer] +=
                                " " + script.addMessage(rank, peer, "write", 65_536, 0, previous[rank], thinkNs);
                }
            }
        }
    },
    /** Host 1 runs a closed loop with host 0, and also writes to it on a timer. */
    TIMER_AND_LOOP {
        @Override
        public void writeScript(WorkloadScript script) {
            String reply = "";
            for (int i = 0; i < 200; i++)
                reply = script.addAfter(
                        0, 1, "send", 64, script.addAfter(1, 0, "write", 131_072, reply, 10_000), 5_000);
            script.setFlowName("timer");
            for (int tick = 1; tick <= 100; tick++) script.addMessage(1, 0, "write", 32_768, tick * 90_000L, "", 0);
        }
    };

    /** Four clients keep {@code depth} commands in flight. Host 0 fetches each one's data by READ, and then replies. */
    static void writeStorage(WorkloadScript script, int depth) {
        for (int client = 1; client <= 4; client++) {
            List<String> replies = new ArrayList<>(Collections.nCopies(depth, ""));
            for (int i = 0; i < 80; i++) {
                String command = script.addAfter(client, 0, "send", 64, replies.get(i), 20_000);
                String data = script.addAfter(0, client, "read", 131_072, command, 4_000);
                replies.add(script.addAfter(0, client, "send", 16, data, 10_000));
            }
        }
    }

    /** A step waits for the previous step's receive and, if {@code awaitsSend}, for the completion of its send. */
    static void writeHalvingDoubling(WorkloadScript script, boolean awaitsSend) {
        String[] received = createEmptyIds(8);
        int[] distances = {4, 2, 1, 1, 2, 4};
        for (int step = 0; step < 25 * distances.length; step++) {
            String[] previous = received.clone();
            int distance = distances[step % distances.length];
            int previousDistance = distances[Math.floorMod(step - 1, distances.length)];
            long thinkNs = step % distances.length == 0 ? 50_000 : 4_000;
            for (int host = 0; host < 8; host++) {
                String predecessors = previous[host] + (awaitsSend ? " " + previous[host ^ previousDistance] : "");
                received[host ^ distance] =
                        script.addAfter(host, host ^ distance, "write", 65_536L * distance, predecessors, thinkNs);
            }
        }
    }

    public static void writePoisson(WorkloadScript script, long meanGapNs) {
        for (int writer = 1; writer <= 6; writer++) {
            double startNs = 0;
            for (int i = 0; i < 150; i++) {
                startNs += script.drawExponential((double) meanGapNs);
                script.addMessage(writer, 0, "write", 65_536, (long) startNs, "", 0);
            }
        }
    }

    public static String[] createEmptyIds(int count) {
        return Collections.nCopies(count, "").toArray(String[]::new);
    }
}
