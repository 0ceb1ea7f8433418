package dev.weir.experiment.causal;

import static dev.weir.experiment.testing.ReferenceWorkload.createEmptyIds;

import dev.weir.experiment.testing.GeneratedWorkload;
import dev.weir.experiment.testing.WorkloadScript;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;

/** Generated workloads that played no part in the design of the inference. */
enum HeldOutWorkload implements GeneratedWorkload {
    /** Host 0 forwards each request of three clients to one of three servers at random, and returns its reply. */
    LOAD_BALANCER {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int client = 1; client <= 3; client++) {
                List<String> replies = new ArrayList<>(Collections.nCopies(2, ""));
                for (int i = 0; i < 60; i++) {
                    int server = 4 + script.random.nextInt(3);
                    String id = script.addAfter(client, 0, "send", 4096, replies.get(i), 25_000);
                    id = script.addAfter(0, server, "send", 4096, id, 3_000);
                    id = script.addAfter(server, 0, "write", 98_304, id, 15_000);
                    replies.add(script.addAfter(0, client, "write", 98_304, id, 3_000));
                }
            }
        }
    },
    /** Host 0 sends four participants a record, collects their votes, and then does the same with the decision. */
    TWO_PHASE_COMMIT {
        @Override
        public void writeScript(WorkloadScript script) {
            String votes = "";
            for (int phase = 0; phase < 80; phase++) {
                boolean isPrepare = phase % 2 == 0;
                long thinkNs = script.drawUniform(isPrepare ? 30_000 : 4_000);
                StringJoiner nextVotes = new StringJoiner(" ");
                for (int host = 1; host <= 4; host++) {
                    String request = script.addMessage(0, host, "write", isPrepare ? 65_536 : 128, 0, votes, thinkNs);
                    nextVotes.add(script.addAfter(host, 0, "send", 64, request, isPrepare ? 20_000 : 6_000));
                }
                votes = nextVotes.toString();
            }
        }
    },

    /** Six workers push gradients to host 0, which returns the parameters when it has them all. */
    PARAMETER_SERVER {
        @Override
        public void writeScript(WorkloadScript script) {
            String[] parameters = createEmptyIds(7);
            for (int step = 0; step < 25; step++) {
                String gradients = "";
                for (int worker = 1; worker <= 6; worker++)
                    gradients += " " + script.addAfter(worker, 0, "write", 196_608, parameters[worker], 60_000);
                long thinkNs = script.drawUniform(15_000);
                for (int worker = 1; worker <= 6; worker++)
                    parameters[worker] = script.addMessage(0, worker, "write", 131_072, 0, gradients, thinkNs);
            }
        }
    },

    /** Seven hosts reduce up a binary tree to host 0 and broadcast down it. */
    TREE_ALL_REDUCE {
        @Override
        public void writeScript(WorkloadScript script) {
            String[] results = createEmptyIds(7);
            for (int step = 0; step < 30; step++) {
                String[] partials = createEmptyIds(7);
                for (int host = 6; host > 0; host--)
                    partials[(host - 1) / 2] += " "
                            + script.addAfter(
                                    host,
                                    (host - 1) / 2,
                                    "write",
                                    131_072,
                                    results[host] + partials[host],
                                    host > 2 ? 50_000 : 5_000);
                results[0] = partials[0];
                for (int host = 1; host < 7; host++)
                    results[host] =
                            script.addAfter((host - 1) / 2, host, "write", 131_072, results[(host - 1) / 2], 3_000);
            }
        }
    },

    /** Five clients call host 0 with exponential think times at both ends, and random request sizes. */
    EXPONENTIAL_RPC {
        @Override
        public void writeScript(WorkloadScript script) {
            for (int client = 1; client <= 5; client++) {
                String reply = "";
                for (int i = 0; i < 120; i++) {
                    String call = script.addMessage(client, 0, "send", script.drawUniform(49_152), 0, reply, (long)
                            script.drawExponential(20_000));
                    reply = script.addMessage(0, client, "send", 512, 0, call, (long) script.drawExponential(8_000));
                }
            }
        }
    }
}
