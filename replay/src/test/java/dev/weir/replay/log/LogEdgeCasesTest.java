package dev.weir.replay.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.replay.recovery.Capture;
import dev.weir.replay.testing.InputReaderTestBase;
import dev.weir.replay.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Logs that lack PSNs, or that Wireshark or a spreadsheet has altered. */
class LogEdgeCasesTest extends InputReaderTestBase {
    private static final String HEADER = "Time (us),Source,Destination,Opcode,QP,Payload\n";

    @Test
    void rejectsRetransmissionsWithoutPsns() {
        assertRejected(
                TestResources.getEdgeCase("ws-resends.csv"), "no PSNs", "tshark -r CAPTURE -T fields -E header=y");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "20,1,2,Send Middle,7,1024 | continues a message that has ended",
                "20,1,2,Send First,7,1024;21,1,2,Send First,7,1024 | starts a message before",
                "20,2,1,NAK,8,0 | is a NAK",
                "100,1,2,Send Only,7,8;67000,1,2,Send Only,7,8 | 66900 us without an ACK",
                "20,1,2,Send First,7,1024;21,1,2,Send Middle,7,1024;67021,1,2,Send Middle,7,1024 | after 67000 us",
                "20,1,2,Send First,7,1024;21,2,1,Ack,8,0;22,1,2,Send Last,7,8;23,2,1,Ack,8,0 | more ACKs than",
                "20,1,2,Send Only,7,8;21,1,2,Send Only,7,8;22,2,1,Ack,8,0;23,1,2,Send Only,7,8 | fewer ACKs than"
            })
    void namesEvidenceOfRetransmission(String rows, String expectedEvidence) {
        assertRejected(
                saveText(HEADER + "0,1,2,Send Only,7,8\n5,2,1,Ack,8,0\n" + rows.replace(';', '\n')), expectedEvidence);
    }

    @Test
    void rejectsTimeoutOfTheFirstMessage() {
        assertRejected(
                saveText(HEADER + "0,1,2,Send Only,7,8\n67000,1,2,Send Only,7,8\n67005,2,1,Ack,8,0\n"),
                "67000 us without an ACK");
    }

    @Test
    void rejectsMorePayloadThanTheDmaLength() {
        String firstRows = HEADER.replace("\n", ",DMA Length\n") + "0,1,2,Write First,7,1024,2048\n";
        String lastRow = "2,1,2,Write Last,7,1024,\n";
        assertThat(extractColumn("bytes", saveText(firstRows + lastRow))).containsExactly("2048");
        assertRejected(saveText(firstRows + "1,1,2,Write Middle,7,1024,\n" + lastRow), "DMA length of 2048");
    }

    @Test
    void namesRowThatMayBeMislabelled() {
        Capture capture = readEdgeCase("ib_row_misdissected.csv");
        assertThat(String.join("\n", capture.warnings()))
                .contains("row 3 (line 4) may be RDMA that Wireshark mislabelled as IDP", "gaps cannot be known");
        assertThat(capture.flows().getFirst().coverage().hasPsns()).isFalse();
    }

    @Test
    void rejectsInfoWithAQpButNoOpcode() {
        assertRejected(saveText("""
                No.,Time,Source,Destination,Protocol,Length,Info
                1,0.000001,10.0.0.1,10.0.0.2,RRoCE,66,RC Send Only QP=0x000011
                2,0.000002,10.0.0.1,10.0.0.2,RRoCE,66,<b>RC Send Only QP=0x000011</b>
                """), "line 3", "no known opcode");
    }

    @Test
    void suspectsOnlyUdpProtocolsBetweenRdmaHosts() {
        Capture capture = readCapture(saveText("""
                No.,Time,Source,Destination,Protocol,Length,Info
                1,0.000001,10.0.0.1,10.0.0.2,TCP,66,Handshake
                2,0.000002,10.0.0.1,10.0.0.9,TFTP,66,Unknown
                3,0.000003,10.0.0.1,10.0.0.2,TFTP,66,Unknown
                4,0.000004,10.0.0.1,10.0.0.2,RRoCE,66,RC Send Only QP=0x000011
                """));
        assertThat(capture.warnings())
                .filteredOn(warning -> warning.contains("mislabelled"))
                .singleElement()
                .asString()
                .contains("row 3", "TFTP");
    }

    @Test
    void readsThousandsSeparatorsInTsharkFields() throws IOException {
        Path file = TestResources.getEdgeCase("thousands.tsv");
        assertThat(extractColumn("bytes", file)).containsExactly("12288", "12288");
        String udpLengths =
                Files.readString(file).replace("frame.len", "udp.length").replace("3663", "3,663,");
        assertThat(extractColumn("bytes", saveText(udpLengths.replace("4,154", "4,120"))))
                .containsExactly("12288", "12288");
        // Two values, for the outer and the inner header.
        assertThat(extractColumn("bytes", saveText(udpLengths.replace("4,154", "330,280"))))
                .containsExactly("768", "768");
    }
}
