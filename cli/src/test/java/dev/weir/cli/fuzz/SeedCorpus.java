package dev.weir.cli.fuzz;

import static dev.weir.cli.testing.CommandResult.runCli;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.fuzz.ParserFuzzTarget.ParserKind;
import dev.weir.replay.testing.TestResources;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes the fuzzer's working directory: a seed for every format, and the files that seeds refer to. */
final class SeedCorpus {
    static final int MAX_BYTES = 4096;
    static final String SEED_DIRECTORY = "samples";

    private final Path directory;
    private int seedCount;

    private SeedCorpus(Path directory) {
        this.directory = directory;
    }

    static void writeTo(Path directory) throws Exception {
        Files.createDirectories(directory.resolve(SEED_DIRECTORY));
        for (String name : List.of(
                "fabrics/twoswitch7.ibnetdiscover", "ns3/topology.txt", "ns3/flow.txt", "devices/config_db.json")) {
            Files.copy(
                    TestResources.getTrace(name),
                    directory.resolve(Path.of(name).getFileName()));
        }
        SeedCorpus corpus = new SeedCorpus(directory);
        corpus.addCaptures();
        corpus.addTextSeeds();
        corpus.addSettingSeeds();
        for (byte[] trace : SeedTraces.createAll()) corpus.addSeed(ParserKind.INPUT, trace);
    }

    private void addSettingSeeds() throws IOException {
        addTraces(ParserKind.DEVICE_CONFIG, "devices/config_db.json", "devices/mlxconfig-query.txt");
        addSeed(ParserKind.DEVICE_CONFIG, "mlxconfig -d mlx5_0 -y set RPG_AI_RATE_P1=10 RPG_GD_P2=9\n");
        addSeed(ParserKind.DEVICE_CONFIG, """
                {"BUFFER_PG|Ethernet0|3-4": {"profile": "[BUFFER_PROFILE|a]"}, "PORT|Ethernet0": {"speed": "100000"},
                 "BUFFER_PROFILE|a": {"size": "9", "static_th": "90000", "xoff": "40000"}}
                """);
        addSeed(ParserKind.DEVICE_PATCH, """
                [{"op": "replace", "path": "/WRED_PROFILE/HOST_ECN/green_min_threshold", "value": "30000"},
                 {"op": "add", "path": "/QUEUE/Ethernet4|4", "value": {"wred_profile": "HOST_ECN"}}]
                """);
        addSeed(ParserKind.SCENARIO, """
                input: flow.txt
                fabric: topology.txt
                marker: red:kmin=100KB,kmax=400KB
                switches:
                  - {tier: 1, buffer.size: 64MB}
                  - {rate: 100Gbps, marker.kmin: 200KB, pfc.alpha: 1/4}
                  - {name: [a, '*'], marker: none}
                """);
        addSeed(
                ParserKind.SWITCHES,
                "tier=2,buffer.size=64MB; name=leaf*,marker=none; rate=100Gbps,pfc.xoff=50KB,marker=red:kmin=5KB");
        addSeed(
                ParserKind.CHANGES,
                "at=1us,fail=leaf0,spine0; at=2us,mute=1; at=3us,slow=leaf1,spine1,rate=25Gbps,direction=forward");
        addSeed(ParserKind.CONSTRAINT, "pauses<=baseline");
        addSeed(ParserKind.CONSTRAINT, "makespan_ns<=20us");
    }

    private void addCaptures() throws Exception {
        try (Stream<Path> files = Files.list(TestResources.getTrace("soft-roce"))) {
            for (Path file : files.sorted().toList()) addSeed(ParserKind.INPUT, Files.readAllBytes(file));
        }
        for (String link : List.of("roce", "ib")) {
            Path pcap = directory.resolve(link + ".pcap");
            Path out = directory.resolve(link);
            assertThat(runCli(
                                    "run",
                                    "incast:senders=2,bytes=20KB,op=read",
                                    "--link",
                                    link,
                                    "--pcap",
                                    pcap,
                                    "--tap",
                                    "2",
                                    "--out",
                                    out)
                            .status())
                    .isZero();
            addSeed(ParserKind.INPUT, Files.readAllBytes(pcap));
            addSeed(ParserKind.SCENARIO, Files.readAllBytes(out.resolve("scenario.yaml")));
            for (String event : Files.readAllLines(out.resolve("events.jsonl")).subList(0, 3))
                addSeed(ParserKind.EVENT, event);
        }
        runCli("run", "incast:senders=2,bytes=2MB", "--out", directory.resolve(ParserFuzzTarget.RUN_DIRECTORY))
                .assertSuccess();
        for (String name : ParserFuzzTarget.RUN_FILES) addSeed(ParserKind.RUN_FILE, name + "\n" + readRunFile(name));
        addExport("-F pcapng -w -");
        for (byte[] capture : SeedCaptures.createAll()) addSeed(ParserKind.INPUT, capture);
        addExport(
                "-T fields -E header=y -e frame.time -e ip.src -e ip.dst -e infiniband.bth.opcode -e infiniband.bth.destqp -e infiniband.bth.psn -e frame.len");
        addExport(
                "-T fields -E header=y -E separator=, -E quote=d -e _ws.col.Time -e _ws.col.Source -e _ws.col.Destination -e _ws.col.Protocol -e _ws.col.Length -e _ws.col.Info");
    }

    /** Returns a file of the stored run; of the event log, only the congestion events. */
    private String readRunFile(String name) throws IOException {
        Path file = directory.resolve(ParserFuzzTarget.RUN_DIRECTORY).resolve(name);
        if (name.equals("events.jsonl"))
            Files.write(
                    file,
                    Files.readAllLines(file).stream()
                            .filter(line -> line.contains("congestion"))
                            .toList());
        return Files.readString(file);
    }

    private void addExport(String options) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                TestResources.findProgram("tshark").toString(),
                "-n",
                "-c",
                "20",
                "-r",
                TestResources.getTrace("soft-roce/rping.pcap").toString()));
        command.addAll(List.of(options.split(" ", -1)));
        Process tshark = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        addSeed(ParserKind.INPUT, tshark.getInputStream().readAllBytes());
        assertThat(tshark.waitFor()).isZero();
    }

    private void addPeerSeeds() throws IOException {
        addTraces(
                ParserKind.INPUT,
                "peers/flow_5_columns.txt",
                "peers/flow_packets_whole_seconds.txt",
                "peers/bare_msg.cm",
                "peers/endless.cm");
        addTraces(
                ParserKind.FABRIC,
                "peers/two_tier.topo",
                "peers/topo_4_counts.txt",
                "peers/topo_gpu_header.txt",
                "fabrics/edr2.iblinkinfo",
                "fabrics/twoswitch7.iblinkinfo-l");
        addTraces(ParserKind.SIZES, "peers/cdf_mean_first.txt");
        addSeed(ParserKind.SIZES, "6 1 0.15\n20 1 1\n");
        addSeed(
                ParserKind.INPUT,
                "Nodes 3\n0->1 id 1 size 9 send_done_trigger 1\n0->2 id 2 trigger 1 size 9\ntrigger id 1 multishot\n");
        String files = "TOPOLOGY_FILE topology.txt\nFLOW_FILE flow.txt\n";
        addSeed(ParserKind.SCENARIO, files + "KMIN 5\nKMAX 9\nBYTE_COUNTER 640\nDCTCP_GAIN 0.5\nPACKET_LEVEL_ECMP 1\n");
        addSeed(
                ParserKind.SCENARIO,
                files + "CC_MODE 0\nGLOBAL_T 0\nENABLE_IRN 1\nFLOWGEN_STOP_TIME 2\nLINK_DOWN 1 8 10\n");
        addSeed(
                ParserKind.SCENARIO,
                "input: [flow.txt, roce.pcap]\nmessages: [{src: 0, dst: 1, bytes: 9, traffic_class: a}]\nmarker: red:by-rate=other:1KB:2KB:1\n");
    }

    private void addTextSeeds() throws IOException {
        addPeerSeeds();
        addTraces(ParserKind.INPUT, "ns3/flow.txt", "papers/ib-santos-flows.csv");
        addTraces(
                ParserKind.SCENARIO,
                "ns3/config.txt",
                "papers/pfc-victim.yaml",
                "papers/ib-s3-hosts-leave.yaml",
                "papers/ib-m2-grid.yaml");
        addTraces(
                ParserKind.FABRIC,
                "fabrics/twoswitch7.ibnetdiscover",
                "fabrics/twoswitch7.net",
                "fabrics/santos.yaml",
                "ns3/topology.txt");
        addTraces(ParserKind.FORWARDING_TABLES, "fabrics/twoswitch7.dump_fts", "fabrics/fattree16.opensm-lfts.dump");
        addSeed(ParserKind.INPUT, """
                id;src;dst;flow;op;bytes;start_ns;after;delay_ns;weight;priority;tenant;transport;mtu;cc
                a;x;y;q;send;4KiB;0,5;;;2;3;t;rc;1024;timely:t-low=30us
                b;y;x;;read;100;;a;7;;;;;;
                c;x;y;q;write;0;;a:sent;;;;;;;
                """);
        addSeed(ParserKind.INPUT, """
                Nodes 4
                Connections 2
                Triggers 1
                0->1 id 1 start 0 size 2000 recv_done_trigger 1
                1->2 id 2 trigger 1 size 2000
                trigger id 1 oneshot
                """);
        addSeed(ParserKind.SCENARIO, """
                input: roce.pcap
                columns: {time: 1, time-unit: 4ns, hex: [qp]}
                cc: {name: hpcc}
                changes: [{at: 1us, mute: [0]}]
                """);
        addSeed(ParserKind.OPENSM, """
                qos TRUE
                qos_max_vls 4
                qos_high_limit 1
                qos_vlarb_high 0:4,1:0
                qos_vlarb_low 1:4,2:64
                qos_sl2vl 0,1,2,3,0,1,2,3,0,1,2,3,0,1,2,3
                congestion_control TRUE
                cc_sw_cong_setting_control_map 0x1f
                cc_sw_cong_setting_victim_mask 0xff
                cc_sw_cong_setting_threshold 0x0f
                cc_sw_cong_setting_packet_size 8
                cc_sw_cong_setting_marking_rate 1
                cc_ca_cong_setting_port_control 0x0001
                cc_ca_cong_setting_control_map 0xffff
                cc_ca_cong_setting_ccti_timer 0 150
                cc_ca_cong_setting_ccti_increase 0 1
                cc_ca_cong_setting_ccti_min 0 0
                cc_cct 0:0,0:1,0:2,1:4
                """);
        addSeed(ParserKind.SIZES, "0 0\n10000 15\n20000 60\n1000000 100\n");
    }

    private void addTraces(ParserKind kind, String... names) throws IOException {
        for (String name : names) addSeed(kind, Files.readAllBytes(TestResources.getTrace(name)));
    }

    private void addSeed(ParserKind kind, String text) throws IOException {
        addSeed(kind, text.getBytes(StandardCharsets.UTF_8));
    }

    private void addSeed(ParserKind kind, byte[] content) throws IOException {
        try (OutputStream out = Files.newOutputStream(directory.resolve(SEED_DIRECTORY + "/" + seedCount++))) {
            out.write(List.of(ParserKind.values()).indexOf(kind));
            out.write(content, 0, Math.min(content.length, MAX_BYTES - 1));
        }
    }
}
