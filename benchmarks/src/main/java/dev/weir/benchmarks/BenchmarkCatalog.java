package dev.weir.benchmarks;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** All benchmark cases. Each name starts with its group, so that a pattern can select the group. */
final class BenchmarkCatalog {
    private static final String HTSIM_EQUIVALENT_OPTIONS =
            " --rate 100Gbps --delay 1us --cc none --mtu 4000 --set nic.ack-every=1"
                    + " --set pfc.xoff=60KB --set pfc.xon=48KB";
    private static final String HTSIM_COMMAND = "{htsim} -strat ecmp_host -paths 1 -linkspeed 100000 -mtu 4000 -q 1000"
            + " -queue_type lossless_input -pfc_thresholds 12 15 -hop_latency 1 -switch_latency 0 -end 200000"
            + " -seed {seed} -o /dev/null";
    private static final String TSHARK_COMMAND = "{tshark} -n -T fields -e frame.time_epoch -e ip.src -e ip.dst"
            + " -e infiniband.bth.opcode -e infiniband.bth.destqp -e infiniband.bth.psn -e frame.len -r ";
    private static final List<String> ROCE_SCHEMES = List.of(
            "none",
            "dcqcn",
            "timely",
            "tidd",
            "wdcqcn",
            "delayed-resume",
            "hpcc",
            "dctcp",
            "swift",
            "powertcp",
            "nscc",
            "nscc:uet",
            "rccc:uet",
            "bolt",
            "rocc");
    private static final List<String> INFINIBAND_SCHEMES =
            List.of("none", "ibcc", "ibshare", "lipd", "fimd", "aimd", "mvcm");
    private static final String SMALL_LOAD = "incast:senders=8,bytes=1MB --seed {seed} --threads 1";
    private static final String LARGE_LOAD =
            "poisson:load=0.5,duration=30ms --fabric fat-tree:k=8 --seed {seed} --threads 1";

    private final List<BenchmarkCase> cases = new ArrayList<>();

    private BenchmarkCatalog() {}

    static List<BenchmarkCase> createCases() {
        BenchmarkCatalog catalog = new BenchmarkCatalog();
        catalog.addPeerCases();
        catalog.addThreadCases();
        catalog.addScaleCases();
        catalog.addFastForwardCases();
        catalog.addCommandCases();
        catalog.addWorkloadCases();
        for (String size : List.of("small", "large")) {
            catalog.addFormatCases(size);
            catalog.addStreamingCases(size);
            catalog.addModelCases(size, size.equals("small") ? SMALL_LOAD : LARGE_LOAD);
        }
        return List.copyOf(catalog.cases);
    }

    private void addCase(String name, String command) {
        cases.add(new BenchmarkCase(name, command));
    }

    private void addPeerCases() {
        cases.add(createPermutationCase(1024, 16, 1));
        cases.add(createPermutationCase(1024, 16, 2));
        cases.add(createPermutationCase(128, 8, 1));
        for (String scenario : List.of("leafspine32", "fat320")) {
            for (String scheme : List.of("dcqcn", "timely", "hpcc", "dctcp")) {
                String config = "{ns3/" + scenario + "/" + scheme + "}";
                cases.add(new BenchmarkCase("ns-3 " + scenario + " " + scheme, "run " + config + " --threads 1")
                        .withPeer("{ns3} " + config));
            }
        }
        cases.add(new BenchmarkCase("tshark extract 5M packets", "extract {5M.pcap}")
                .withMaxHeap("256m")
                .withPeer(TSHARK_COMMAND + "{5M.pcap}"));
    }

    private static BenchmarkCase createPermutationCase(int hostCount, int k, int threadCount) {
        String flowFile = "{" + hostCount + ".cm}";
        return new BenchmarkCase(
                        "htsim " + hostCount + " hosts, threads " + threadCount,
                        "run " + flowFile + " --fabric fat-tree:k=" + k + " --seed {seed} --threads " + threadCount
                                + HTSIM_EQUIVALENT_OPTIONS)
                .withMaxHeap("512m")
                .withPeer(HTSIM_COMMAND + " -nodes " + hostCount + " -tm " + flowFile);
    }

    /** The peer here is Weir on one thread. */
    private void addThreadCases() {
        Map<String, String> loads = new LinkedHashMap<>();
        loads.put("128 hosts, short", "permutation:bytes=2MB --fabric fat-tree:k=8");
        loads.put("128 hosts, RoCE", "poisson:load=0.5,duration=10ms --fabric fat-tree:k=8");
        loads.put("128 hosts, InfiniBand", "poisson:load=0.5,duration=10ms --fabric fat-tree:k=8 --link ib");
        loads.put("1,024 hosts", "permutation:bytes=8MB --fabric fat-tree:k=16");
        loads.forEach((name, load) -> {
            String command = "run " + load + " --seed {seed}";
            cases.add(new BenchmarkCase("threads " + name, command).withPeer("{weir} " + command + " --threads 1"));
        });
    }

    /** The peer here is the exact run. */
    private void addFastForwardCases() {
        Map<String, String> loads = new LinkedHashMap<>();
        loads.put("long flows, dcqcn", "{long-flows} --cc dcqcn");
        loads.put("long flows, hpcc", "{long-flows} --cc hpcc");
        loads.put(
                "ten training iterations",
                "training:tp=8,dp=2,iterations=10 --fabric rail:nodes=2,gpus=8 --rate 400Gbps");
        loads.put("nothing steady", "poisson:load=0.5,duration=10ms --fabric fat-tree:k=8");
        loads.forEach((name, load) -> {
            String command = "run " + load + " --seed {seed} --threads 1";
            cases.add(new BenchmarkCase("fast-forward " + name, command + " --fast-forward")
                    .withPeer("{weir} " + command));
        });
    }

    private void addScaleCases() {
        String permutation = "run permutation:bytes=4MB --seed {seed} --threads 1 --fabric ";
        cases.add(new BenchmarkCase("scale 8,192 hosts", permutation + "fat-tree:k=32").withMaxHeap("2g"));
        cases.add(new BenchmarkCase("scale Selene", permutation + "{selene}").withMaxHeap("2g"));
        String messageCommand = "run poisson:hosts=64,sizes=1KB,load=0.25,duration=%dms --seed {seed} --threads 1";
        cases.add(new BenchmarkCase("scale 1M messages", messageCommand.formatted(5)).withMaxHeap("4g"));
        cases.add(new BenchmarkCase("scale 10M messages", messageCommand.formatted(50)).withMaxHeap("4g"));
        String packetCommand = "run permutation:bytes=%dMB --fabric fat-tree:k=8 --seed {seed} --threads 1";
        addCase("scale 20 MB flows", packetCommand.formatted(20));
        addCase("scale 200 MB flows", packetCommand.formatted(200));
    }

    /** The peer here is another build of Weir, such as the previous release. */
    private void addWorkloadCases() {
        Map<String, String> loads = new LinkedHashMap<>();
        loads.put("one packet a host", "permutation:bytes=1KB --fabric fat-tree:k=16");
        loads.put("InfiniBand", "permutation:bytes=20MB --fabric fat-tree:k=8 --link ib --cc ibcc");
        loads.put("spraying", "permutation:bytes=40MB --fabric fat-tree:k=8 --cc nscc --set routing=spray");
        loads.put("uniform", "uniform:bytes=4KB,duration=2ms --fabric fat-tree:k=8");
        loads.put("ring all-reduce", "ring-all-reduce:bytes=128MB --fabric fat-tree:k=8");
        loads.put("Hadoop", "poisson:sizes=hadoop,load=0.5,duration=5ms --fabric fat-tree:k=8");
        loads.put("a QP a message", "poisson:hosts=64,sizes=1KB,load=0.25,duration=2ms");
        loads.forEach((name, load) -> {
            String command = "run " + load + " --seed {seed} --threads 1";
            cases.add(new BenchmarkCase("baseline " + name, command).withPeer("{baseline} " + command));
        });
    }

    private void addCommandCases() {
        addCase("command quick start", "compare {sample} --timing saturate");
        addCase("command inspect small", "inspect {sample}");
        addCase("command inspect large", "inspect {large.pcap}");
        addCase("command compare large", "compare {large.pcap}");
        addCase("command sweep small", "sweep incast:senders=4,bytes=1MB --vary cc=dcqcn,timely --vary seed=1,2");
        addCase(
                "command sweep large",
                "sweep incast:senders=16,bytes=20MB --vary cc=dcqcn,timely,hpcc,dctcp"
                        + " --vary mtu=512,1024,1500,2048,4096 --vary seed=1,2,3,4,5");
        addCase("command fabric small", "fabric fat-tree:k=4");
        addCase("command fabric large", "fabric {selene}");
        addCase("command explain small", "explain {small.run}");
        addCase("command explain large", "explain {large.run}");
        addCase("command tune small", "tune incast:senders=4,bytes=1MB --budget 30 --seed {seed}");
        addCase("command tune large", "tune incast:senders=8,bytes=16MB --rate 400Gbps --budget 200 --seed {seed}");
        addCase("collective small", "run collective:op=all-reduce,bytes=1MB --fabric rail:nodes=2,gpus=8 --threads 1");
        addCase("collective large", "run collective:op=all-reduce,bytes=1GB --fabric rail:nodes=16,gpus=8 --threads 1");
        addCase("command keys", "keys");
        addCase("command plugins", "plugins");
        addCase("command plugins new", "plugins new my-cc -o my-cc");
        addCase("command plugins check", "plugins check dcqcn");
    }

    private void addStreamingCases(String size) {
        addCase("command publish " + size, "publish {" + size + ".run} --kafka {kafka}");
        addCase(
                "command watch " + size,
                "watch --kafka {kafka} --kafka-prefix {" + size + ".topics} --from-start --json --runs 1");
        addCase(
                "command capture " + size,
                "capture -i {loopback} -o out.pcap -d 60s -c " + (size.equals("small") ? 1_000 : 1_000_000));
    }

    private void addFormatCases(String size) {
        for (String format : List.of("pcap", "pcap.gz", "pcapng", "ib.pcap", "erf", "tsv")) {
            addCase("format " + format + " " + size, "extract {" + size + "." + format + "}");
        }
        addCase("format workload " + size, "run {" + size + ".csv} --threads 1");
        addCase("format scenario " + size, "run {" + size + ".yaml} --threads 1");
    }

    private void addModelCases(String size, String load) {
        for (String scheme : ROCE_SCHEMES)
            addCase("roce " + scheme + " " + size, "run " + load + " --link roce --cc " + scheme);
        for (String scheme : INFINIBAND_SCHEMES)
            addCase("ib " + scheme + " " + size, "run " + load + " --link ib --cc " + scheme);
        // The other markers come with a scheme above.
        for (String marker : List.of("naive", "input-triggered", "output-threshold"))
            addCase("ib marker " + marker + " " + size, "run " + load + " --cc lipd --marker " + marker);
        for (String routing : List.of("adaptive", "spray", "oblivious", "reps", "mixed", "flowlet", "plb"))
            addCase("routing " + routing + " " + size, "run " + load + " --cc nscc --set routing=" + routing);
        addCase("nic profile " + size, "run " + load + " --set nic.profile=cx6");
        addCase("device config " + size, "run " + load + " --device-config {traces/devices/config_db.json}");
        addCase("lossy " + size, "run " + load + " --set pfc.enabled=false --set link.loss=0.0001");
        addCase("output pcap " + size, "run " + load + " --pcap out.pcap");
        addCase("output kafka " + size, "run " + load + " --kafka {kafka}");
    }
}
