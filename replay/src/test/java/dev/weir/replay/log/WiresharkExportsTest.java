package dev.weir.replay.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.weir.replay.recovery.Capture;
import dev.weir.replay.recovery.LinkActivity;
import dev.weir.replay.recovery.RecoveredFlow;
import dev.weir.replay.testing.CaptureEncoder;
import dev.weir.replay.testing.Framing;
import dev.weir.replay.testing.InputReaderTestBase;
import dev.weir.replay.testing.RdmaPacket;
import dev.weir.replay.testing.TestResources;
import dev.weir.replay.testing.TrafficBuilder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A tshark export of a capture must give the same workload as the capture. */
class WiresharkExportsTest extends InputReaderTestBase {
    private static final String DEFAULT_COLUMNS = "No. Time Source Destination Protocol Length Info";

    /** Returns the fields that the manual recommends. */
    private static List<String> readRecommendedFields() throws IOException {
        return Pattern.compile(" -e (\\S+)")
                .matcher(Files.readString(TestResources.ROOT.resolve("docs/analyzer-logs.md")))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private String runTshark(Path capture, List<String> fields, String... options) throws Exception {
        List<String> command = new ArrayList<>(List.of("-n", "-r", capture.toString(), "-T", "fields"));
        command.addAll(List.of(options));
        for (String field : fields) command.addAll(List.of("-e", field));
        return TestResources.runProgram("tshark", command);
    }

    private Path exportFields(Path capture, List<String> fields) throws Exception {
        return saveFile(runTshark(capture, fields, "-E", "header=y").getBytes(StandardCharsets.UTF_8));
    }

    /** Wireshark's "Export Packet Dissections as CSV" is its packet list, with every cell in quotes. */
    private Path exportPacketList(Path capture) throws Exception {
        List<String> titles = List.of(DEFAULT_COLUMNS.split(" "));
        String rows = runTshark(
                capture,
                titles.stream().map(title -> "_ws.col." + title).toList(),
                "-E",
                "separator=,",
                "-E",
                "quote=d");
        return saveFile(('"' + String.join("\",\"", titles) + "\"\n" + rows).getBytes(StandardCharsets.UTF_8));
    }

    /** Merges {@code samples} into one capture, because tshark's start-up time dominates these tests. */
    private Path mergeSamples(String... samples) throws Exception {
        Path file = saveFile(new byte[0]);
        List<String> command =
                new ArrayList<>(List.of(TestResources.findProgram("mergecap").toString(), "-w", file.toString()));
        for (String sample : samples)
            command.add(TestResources.getTrace("soft-roce/" + sample + ".pcap").toString());
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return file;
    }

    private List<String> extractMessages(Path input) {
        return selectColumns(extractWorkload(input), "src", "dst", "op", "bytes");
    }

    private static List<Long> listCounts(Capture capture) {
        return List.of(
                capture.frameCount(),
                capture.rdmaPacketCount(),
                capture.sumOverFlows(RecoveredFlow::retransmittedPacketCount),
                capture.sumOverFlows(RecoveredFlow::missingPacketCount),
                capture.sumOverFlows(RecoveredFlow::nakCount));
    }

    @Test
    void recoversIdenticalWorkloadFromRecommendedFields() throws Exception {
        Path capture = mergeSamples(
                "rc_write_loss",
                "rc_read_loss",
                "rc_write_capture_gaps",
                "rc_write_odd_size",
                "rc_write_ipv6",
                "rc_write_vlan",
                "rc_atomic_fetch_add",
                "rc_pingpong",
                "uc_write",
                "ud_send",
                "rping",
                "rc_write_linux_sll2");
        Path export = exportFields(capture, readRecommendedFields());
        assertThat(extractWorkload(export)).isEqualTo(extractWorkload(capture));
        Capture expected = readCapture(capture);
        Capture actual = readCapture(export);
        assertThat(listCounts(actual)).doesNotContain(0L).isEqualTo(listCounts(expected));
        assertThat(actual.warnings()).isEmpty();
    }

    @Test
    void recoversSameMessagesFromDefaultColumns() throws Exception {
        Path capture = mergeSamples("rping", "rc_write_vlan", "rc_write_ipv6", "rc_atomic_fetch_add", "ud_send");
        assertThat(extractMessages(exportPacketList(capture)))
                .hasSize(65 + 10 + 10 + 50 + 50)
                .isEqualTo(extractMessages(capture));
    }

    @Test
    void roundsSizesUpWithWarningWithoutPadCount() throws Exception {
        Path export = exportPacketList(TestResources.getTrace("soft-roce/rc_write_odd_size.pcap"));
        assertThat(extractColumn("bytes", export)).hasSize(12).containsOnly("4100");
        assertThat(String.join("\n", readCapture(export).warnings()))
                .contains("multiple of 4 bytes", "no sequence numbers");
    }

    @Test
    void rejectsDefaultColumnsOfTruncatedFrames() throws Exception {
        assertRejected(
                exportPacketList(TestResources.getTrace("soft-roce/uc_write.pcap")),
                "line 24",
                "not captured whole",
                "infiniband.bth.opcode");
    }

    @Test
    void recommendsDocumentedFieldsInErrors() throws IOException {
        assertThat(TsharkExport.FIELDS).isEqualTo(readRecommendedFields());
    }

    @ParameterizedTest
    @ValueSource(strings = {"rc_write_loss", "rc_read_loss", "rc_write_tail_loss"})
    void rejectsRetransmissionsWithoutPsns(String name) throws Exception {
        List<String> fields = List.of(
                "frame.time_epoch", "udp.length", "ip.src", "ip.dst", "infiniband.bth.opcode", "infiniband.bth.destqp");
        assertRejected(
                exportFields(TestResources.getTrace("soft-roce/" + name + ".pcap"), fields),
                "no PSNs",
                "-e infiniband.bth.psn");
    }

    /** Whole messages are resent within microseconds, so neither the opcodes nor the times show it. */
    @ParameterizedTest
    @CsvSource({"0x60, is a NAK", "0x21, fewer ACKs than messages"})
    void rejectsGoBackNOfWholeMessagesInDefaultColumns(int syndrome, String expectedEvidence) throws Exception {
        TrafficBuilder traffic = new TrafficBuilder();
        TrafficBuilder.Connection connection =
                traffic.connect(0x11, 0).send(200).send(200).send(200).sendNak(3, syndrome);
        traffic.nowNs += 30_000;
        for (int message = 0; message < 3; message++) connection.send(200).sendAck();
        Path capture = saveFile(CaptureEncoder.encodePcap(Framing.ROCE_V1, traffic.packets));

        assertThat(extractColumn("bytes", capture)).containsExactly("200", "200", "200");
        assertRejected(exportPacketList(capture), expectedEvidence, TsharkExport.ADVICE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ws-resends-truth.pcap.gz", "two-vni-near.pcap", "flush.pcap"})
    void recoversIdenticalWorkloadOfEdgeCases(String name) throws Exception {
        Path capture = TestResources.getEdgeCase(name);
        assertThat(extractWorkload(exportFields(capture, TsharkExport.FIELDS))).isEqualTo(extractWorkload(capture));
    }

    @Test
    void rejectsFieldsWithoutHeader() throws Exception {
        String rows = runTshark(TestResources.getTrace("soft-roce/rping.pcap"), readRecommendedFields());
        assertRejected(saveFile(rows.getBytes(StandardCharsets.UTF_8)), "-E header=y");
    }

    @Test
    void recoversSameSizesForEveryFraming() throws Exception {
        // Each framing has its own hosts and starts with a SEND, whose header overhead only later packets reveal.
        List<CaptureEncoder.CapturedFrame> frames = new ArrayList<>();
        List<String> sizes = new ArrayList<>();
        TrafficBuilder traffic = new TrafficBuilder();
        for (Framing framing :
                List.of(Framing.ROCE_V1, Framing.STACKED_VLANS, Framing.ERSPAN_3, Framing.VXLAN, Framing.PLAIN)) {
            int host = 2 * sizes.size() + 1;
            traffic.packets.clear();
            traffic.connect(host, host + 1, 0x11, 0)
                    .send(200)
                    .send(0)
                    .write(2500)
                    .sendCnp()
                    .sendAck()
                    .read(3000);
            sizes.addAll(List.of("200", "0", "2500", "3000"));
            frames.addAll(CaptureEncoder.encodeFrames(framing, traffic.packets));
        }
        Path capture = saveFile(CaptureEncoder.encodePcap(ByteOrder.BIG_ENDIAN, 1, 1, frames));
        // The UDP source port is 69, which Wireshark dissects as TFTP by default.
        String[] options = {"--disable-protocol", "tftp", "-E", "header=y"};
        for (List<String> fields : List.of(
                readRecommendedFields(),
                List.of(
                        "_ws.col.Time",
                        "_ws.col.Source",
                        "_ws.col.Destination",
                        "_ws.col.Protocol",
                        "_ws.col.Length",
                        "_ws.col.Info"))) {
            Path export = saveFile(runTshark(capture, fields, options).getBytes(StandardCharsets.UTF_8));
            assertThat(extractColumn("bytes", export)).isEqualTo(sizes);
            assertThat(readCapture(export).notificationCount()).isEqualTo(5);
        }
    }

    @Test
    void readsInfinibandCreditsFromExport() throws Exception {
        TrafficBuilder traffic = new TrafficBuilder();
        TrafficBuilder.Connection connection = traffic.connect(0x11, 0);
        List<CaptureEncoder.CapturedFrame> frames =
                new ArrayList<>(List.of(encodeCreditPacket(traffic.nowNs, 0, 2048)));
        // Each grant covers one packet of 17 blocks, which leaves 100 ns after it.
        for (int i = 1; i <= 6; i++) {
            frames.add(encodeCreditPacket(traffic.nowNs + 19_000 - 100, 1, 17 * i));
            traffic.nowNs += 19_000;
            connection.send(1024);
            frames.addAll(CaptureEncoder.encodeInfinibandErf(traffic.packets.subList(i - 1, i)));
        }
        Path capture = saveFile(CaptureEncoder.encodePcap(ByteOrder.BIG_ENDIAN, 1, 197, frames));
        List<String> fields = new ArrayList<>(readRecommendedFields());
        fields.addAll(List.of("erf.flags.cap", "infiniband_link.vl", "infiniband_link.fctbs", "infiniband_link.fccl"));
        Path export = exportFields(capture, fields);
        assertThat(extractMessages(export))
                .isEqualTo(Collections.nCopies(6, "lid:1 lid:2 send 1024"))
                .isEqualTo(extractMessages(exportPacketList(capture)));
        LinkActivity lane = readCapture(export).links().getFirst();
        assertThat(lane.stallCount()).isEqualTo(5);
        assertThat(lane.stalledNs()).isCloseTo(5 * 19_900L, within(5L));
    }

    /** Padded, because tshark 4.0 dissects no link packet of only six bytes. */
    private static CaptureEncoder.CapturedFrame encodeCreditPacket(long timeNs, int port, int limit) {
        return CaptureEncoder.encodeErfRecord(
                timeNs,
                25,
                port,
                ByteBuffer.allocate(8).putShort(2, (short) limit).array());
    }

    @Test
    void readsPausesAndMarksFromExport() throws Exception {
        TrafficBuilder traffic = new TrafficBuilder();
        traffic.connect(0x11, 0).write(4096).sendAck();
        List<CaptureEncoder.CapturedFrame> frames = new ArrayList<>();
        for (RdmaPacket packet : traffic.packets)
            frames.add(new CaptureEncoder.CapturedFrame(
                    packet.timeNs(),
                    Framing.encodeEthernet(
                            0x0800, Framing.encodeRoceV2(packet, 26 << 2 | (packet.src() == 1 ? 3 : 2)))));
        for (String quanta : List.of("ffff", "0000")) {
            traffic.nowNs += 15_000;
            frames.add(new CaptureEncoder.CapturedFrame(
                    traffic.nowNs,
                    Framing.parseHex(
                            "0180c2000001 020000000002 8808 0101 0008 000000000000" + quanta + "0000000000000000")));
        }
        List<String> fields = new ArrayList<>(readRecommendedFields());
        fields.addAll(List.of("eth.src", "eth.dst", "macc.cbfc.enbv", "macc.cbfc.pause_time.c3"));
        String text = runTshark(
                saveFile(CaptureEncoder.encodePcap(ByteOrder.BIG_ENDIAN, 1, 1, frames)),
                fields,
                "--disable-protocol",
                "tftp",
                "-E",
                "header=y");
        LinkActivity lane = readCapture(saveFile(text.getBytes(StandardCharsets.UTF_8)))
                .links()
                .getFirst();
        assertThat(lane.lane()).isEqualTo(3);
        assertThat(lane.stalledNs()).isEqualTo(15_000);
        assertThat(lane.markedPacketCount()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ib_ibdump_rping_cm_read_write.pcap", "rocev2_mlx_nvmeof_discover_ack_first.pcap"})
    void recoversSameMessagesFromDefaultColumnsOfHardwareCaptures(String name) throws Exception {
        Path capture = TestResources.getCorpusFile("captures/public/" + name);
        assertThat(extractMessages(exportPacketList(capture))).isEqualTo(extractMessages(capture));
    }
}
