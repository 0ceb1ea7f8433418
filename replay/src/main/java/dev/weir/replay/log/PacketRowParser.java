package dev.weir.replay.log;

import dev.weir.replay.capture.AddressParser;
import dev.weir.replay.table.CellFormat;
import dev.weir.spi.BadInputException;
import dev.weir.spi.LinkLayer;
import dev.weir.spi.trace.Address;
import dev.weir.spi.trace.PacketRecord;
import dev.weir.spi.trace.TraceListener;
import dev.weir.spi.workload.Transport;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts the rows of one log to frames. */
final class PacketRowParser {
    private static final int QP_BITS = 24;
    private static final int ECN_CONGESTION = 3;
    private static final int SEQUENCE_NAK = 0x60;
    private static final int MAX_MTU_CODE = 5;
    private static final int MAX_LENGTH = 65_535;
    private static final int MAX_CACHE_ENTRIES = 100_000;
    private static final int MAX_OPCODE_CHARS = 100;
    private static final String QP_LABEL = "QP=";
    private static final Pattern QP_NUMBER = Pattern.compile("0x(\\p{XDigit}{1,6})");
    private static final Pattern PROTOCOL_NAME = Pattern.compile("[\\w ./-]{1,24}");
    private static final Set<String> RDMA_PROTOCOLS = Set.of("infiniband", "roce", "rroce");

    private static final Map<String, Integer> SYNDROMES_BY_INFO_SUFFIX = Map.of(
            "[PSN Sequence Error]", SEQUENCE_NAK,
            "[Invalid Request]", 0x61,
            "[Remote Access Error]", 0x62,
            "[Remote Operational Error]", 0x63,
            "[Invalid RD Request]", 0x64);

    private final LogMapping mapping;
    private final TraceListener listener;
    private final TimestampParser timestampParser;
    private final LookaheadBuffer buffer;
    private final LinkRowParser linkParser;
    private final Map<String, Integer> opcodeCache = new HashMap<>();
    private final Map<String, Address> addressCache = new HashMap<>();
    private final MislabelledRowFinder mislabelledRowFinder = new MislabelledRowFinder();
    private long rowCount;
    private long lastRowNs;
    private long missingOpcodeCount;

    PacketRowParser(LogLayout layout, LogMapping mapping, List<LogRow> firstRows, TraceListener listener) {
        this.mapping = mapping;
        this.listener = listener;
        timestampParser = new TimestampParser(layout, mapping);
        buffer = new LookaheadBuffer(listener);
        linkParser = new LinkRowParser(firstRows, buffer);
    }

    void readRow(LogRow row) {
        if (timestampParser.isNonFrameRow(row)) return;
        rowCount++;
        long timeNs = timestampParser.parseTimeNs(row);
        lastRowNs = timeNs;
        LoggedPacket packet = new LoggedPacket(row.line());
        packet.record.timeNs = timeNs;
        packet.record.destinationQp = row.parseUnsigned(LogField.QP, QP_BITS);
        int opcode = parseOpcode(row, packet);
        if (opcode >= 0) readPacket(row, opcode, packet);
        else if (opcode == OpcodeNames.CREDIT || row.hasField(LogField.CREDIT_LIMIT))
            linkParser.readCredit(row, timeNs);
        else if (opcode == OpcodeNames.PAUSE || LinkRowParser.isPause(row)) linkParser.readPause(row, timeNs);
        else addOtherFrame(row);
    }

    private void addOtherFrame(LogRow row) {
        String protocol = row.getText(LogField.PROTOCOL);
        if (RDMA_PROTOCOLS.contains(protocol.toLowerCase(Locale.ROOT))) missingOpcodeCount++;
        else if (PROTOCOL_NAME.matcher(protocol).matches()) mislabelledRowFinder.addRow(row, rowCount, protocol);
        String kind = PROTOCOL_NAME.matcher(protocol).matches() ? protocol : "rows without an opcode";
        buffer.addOtherFrame(listener -> listener.otherFrame(kind));
    }

    private int parseOpcode(LogRow row, LoggedPacket packet) {
        LogColumn column = row.findColumn(LogField.OPCODE);
        String cell = row.getText(LogField.OPCODE);
        int opcode = column == null
                ? OpcodeNames.UNKNOWN
                : resolveOpcodeName(row.getText(LogField.SERVICE), cell, column.getRadix());
        if (column != null
                && column.isRadixAmbiguous()
                && opcode > 9
                && CellFormat.isPlainInteger(cell)
                && !mapping.opcodes.containsKey(cell))
            throw column.createCellError(cell, "could be decimal or hexadecimal. Add (dec) or (hex) to the heading.");
        if (opcode == OpcodeNames.UNKNOWN || (opcode >= 0 && packet.record.destinationQp < 0)) {
            int infoOpcode = parseInfo(row.getText(LogField.INFO), packet);
            if (opcode == OpcodeNames.UNKNOWN) opcode = infoOpcode;
        }
        // Without a PSN, nothing would show the gap that a skipped row leaves.
        if (opcode == OpcodeNames.UNKNOWN
                && !row.hasField(LogField.PSN)
                && row.getText(LogField.INFO).contains(QP_LABEL + "0x"))
            throw new BadInputException("Info has a QP, but no known opcode before it. " + TsharkExport.ADVICE);
        if (column == null
                && opcode == OpcodeNames.UNKNOWN
                && row.hasField(LogField.QP)
                && !row.hasField(LogField.INFO)) throw new BadInputException("This packet has no opcode.");
        if (column != null
                && opcode == OpcodeNames.UNKNOWN
                && (row.hasField(LogField.QP) || row.hasField(LogField.PSN))) {
            throw column.createCellError(
                    cell,
                    "is not an opcode number or a name such as 'RC RDMA Write First'. Define"
                            + " it under 'opcodes' in a mapping file (--columns).");
        }
        return opcode;
    }

    private int resolveOpcodeName(String service, String name, int radix) {
        if (name.length() > MAX_OPCODE_CHARS) return OpcodeNames.UNKNOWN;
        if (opcodeCache.size() > MAX_CACHE_ENTRIES) opcodeCache.clear();
        return opcodeCache.computeIfAbsent(service.isEmpty() ? name : service + " " + name, qualifiedName -> {
            Integer mapped = mapping.opcodes.get(ColumnHeading.normalize(name));
            if (mapped != null) return mapped;
            int opcode = Character.isDigit(qualifiedName.charAt(0))
                    ? OpcodeNames.UNKNOWN
                    : OpcodeNames.parse(qualifiedName, radix);
            return opcode != OpcodeNames.UNKNOWN ? opcode : OpcodeNames.parse(name, radix);
        });
    }

    /** Parses Wireshark's Info column, such as {@code RC RDMA Write First QP=0x00001d}, and sets the packet's QP. */
    private int parseInfo(String info, LoggedPacket packet) {
        if (info.startsWith("Invalid Packet Length")) {
            throw new BadInputException(
                    "Wireshark shows no opcode or QP for a packet that was not captured whole. " + TsharkExport.ADVICE);
        }
        if (info.startsWith("CM: ") || info.startsWith("PERF (")) {
            packet.record.destinationQp = 1;
            return OpcodeNames.DATAGRAM;
        }
        int labelIndex = info.indexOf(QP_LABEL);
        if (labelIndex <= 0)
            return packet.record.destinationQp < 0 || info.isEmpty()
                    ? OpcodeNames.UNKNOWN
                    : resolveOpcodeName("", info, 10);
        Matcher qp = QP_NUMBER.matcher(info).region(labelIndex + QP_LABEL.length(), info.length());
        if (qp.lookingAt()) packet.record.destinationQp = Integer.parseInt(qp.group(1), 16);
        packet.isPresumedCnp = info.startsWith("Unknown OpCode");
        return packet.isPresumedCnp ? OpcodeNames.CNP : resolveOpcodeName("", info.substring(0, labelIndex), 10);
    }

    private void readPacket(LogRow row, int opcode, LoggedPacket packet) {
        PacketRecord record = packet.record;
        if (record.destinationQp < 0) throw new BadInputException("This packet has no destination QP.");
        record.opcode = opcode & 0xff;
        readAddresses(row, packet);
        record.sourceQp = packet.getOpcode().transport() == Transport.UD
                        || packet.getOpcode().isDynamicallyConnected()
                ? row.parseUnsigned(LogField.SOURCE_QP, QP_BITS)
                : PacketRecord.UNKNOWN;
        record.psn = row.parseUnsigned(LogField.PSN, 24);
        record.ackRequested = row.parseFlag(LogField.ACK_REQUEST);
        record.ipIdentification = row.parseUnsigned(LogField.IP_ID, 16);
        if (packet.getOpcode().hasReth()) record.messageBytes = row.parseNumber(LogField.MESSAGE_BYTES, 0xffff_ffffL);
        if (packet.getOpcode().hasAeth()) {
            record.syndrome = opcode >= OpcodeNames.NAK ? SEQUENCE_NAK : parseSyndrome(row);
            packet.hasWiresharkInfo = row.getText(LogField.INFO).contains(QP_LABEL);
            record.msn = row.parseUnsigned(LogField.MSN, 24);
        }
        if (record.destinationQp == 1) record.handshake = parseHandshake(row);
        readTrafficClass(row, record);
        record.channel = linkParser.parseChannel(row, record.link);
        packet.padBytes = row.parseUnsigned(LogField.PAD, 2);
        for (LogField sizeField : LogField.SIZES) {
            if (packet.lengthField != null || !row.hasField(sizeField)) continue;
            packet.lengthField = sizeField;
            packet.length = (int) row.parseNumber(sizeField, MAX_LENGTH);
        }
        if (record.destinationQp == 1
                && row.getText(LogField.INFO).startsWith("CM: ConnectRe")
                && !record.source.isLid()) buffer.onConnectionReply(record);
        buffer.addPacket(packet);
    }

    private static PacketRecord.@Nullable Handshake parseHandshake(LogRow row) {
        if (row.hasField(LogField.REPLY_TO) && row.hasField(LogField.REPLY_QP))
            return new PacketRecord.Handshake(
                    true,
                    row.parseUnsigned(LogField.REPLY_TO, 32),
                    row.parseUnsigned(LogField.REPLY_QP, QP_BITS),
                    PacketRecord.UNKNOWN);
        if (!row.hasField(LogField.REQUEST_ID) || !row.hasField(LogField.REQUEST_QP)) return null;
        int mtuCode = (int) row.parseNumber(LogField.REQUEST_MTU, MAX_MTU_CODE);
        return new PacketRecord.Handshake(
                false,
                row.parseUnsigned(LogField.REQUEST_ID, 32),
                row.parseUnsigned(LogField.REQUEST_QP, QP_BITS),
                mtuCode > 0 ? 128 << mtuCode : PacketRecord.UNKNOWN);
    }

    private static int parseSyndrome(LogRow row) {
        String text = row.getText(LogField.SYNDROME).toLowerCase(Locale.ROOT);
        if (text.isEmpty()) return parseInfoSyndrome(row.getText(LogField.INFO));
        if (text.contains("nak")) return SEQUENCE_NAK;
        return text.startsWith("ack") ? 0 : row.parseUnsigned(LogField.SYNDROME, 8);
    }

    /** Wireshark appends a NAK's cause to Info, as in {@code RC Acknowledge QP=0x00002b [PSN Sequence Error]}. */
    private static int parseInfoSyndrome(String info) {
        for (Map.Entry<String, Integer> cause : SYNDROMES_BY_INFO_SUFFIX.entrySet()) {
            if (info.contains(cause.getKey())) return cause.getValue();
        }
        return PacketRecord.UNKNOWN;
    }

    private void readAddresses(LogRow row, LoggedPacket packet) {
        PacketRecord record = packet.record;
        // Over RoCE the LID fields are absent or 0.
        boolean hasLids = row.hasField(LogField.DESTINATION_LID)
                && !readAddress(row, "destination", LogField.DESTINATION_LID).equals(Address.lid(0));
        record.source = hasLids
                ? readAddress(row, "source", LogField.SOURCE_LID, LogField.SOURCE)
                : readAddress(row, "source", LogField.SOURCE_GID, LogField.SOURCE);
        record.destination = hasLids
                ? readAddress(row, "destination", LogField.DESTINATION_LID)
                : readAddress(row, "destination", LogField.DESTINATION_GID, LogField.DESTINATION);
        packet.hasGrh = row.hasField(LogField.DESTINATION_GID)
                || row.hasField(LogField.GRH_LENGTH)
                || row.getText(LogField.DESTINATION).startsWith("GID");
        boolean infiniband = record.destination.isLid()
                || (packet.hasGrh && row.getText(LogField.PROTOCOL).equalsIgnoreCase("InfiniBand"));
        record.link = infiniband ? LinkLayer.IB : LinkLayer.ROCE;
    }

    private Address readAddress(LogRow row, String role, LogField... fields) {
        for (LogField field : fields) {
            LogColumn column = row.findColumn(field);
            if (column == null) continue;
            String cell = column.getText(row.cells());
            if (addressCache.size() > MAX_CACHE_ENTRIES) addressCache.clear();
            boolean isNumber =
                    cell.length() <= 6 && cell.indexOf(':') < 0 && (column.getRadix() == 16 || cell.endsWith("h"));
            return isNumber
                    ? Address.lid((int) column.parseNumber(cell, 0xffff))
                    : addressCache.computeIfAbsent(cell, text -> parseAddress(column, text));
        }
        throw new BadInputException("This packet has no " + role + " address. With tshark, export ip.src and ip.dst for"
                + " IPv4, ipv6.src and ipv6.dst for IPv6, infiniband.grh.sgid and .dgid for RoCEv1, and"
                + " infiniband.lrh.slid and .dlid for InfiniBand.");
    }

    private static Address parseAddress(LogColumn column, String text) {
        try {
            return AddressParser.parse(text);
        } catch (BadInputException e) {
            throw column.createCellError(
                    text, "is not an IP address, a GID or a LID. Export with name resolution off.");
        }
    }

    private static void readTrafficClass(LogRow row, PacketRecord record) {
        int trafficClass = row.parseUnsigned(LogField.TRAFFIC_CLASS, 8);
        int dscp = trafficClass >= 0 ? trafficClass >> 2 : row.parseUnsigned(LogField.DSCP, 6);
        String ecn = row.getText(LogField.ECN);
        boolean congested = !ecn.isEmpty()
                && (Character.isDigit(ecn.charAt(0))
                        ? ecn.equals("11")
                                || (!ecn.equals("10") && row.parseUnsigned(LogField.ECN, 2) == ECN_CONGESTION)
                        : ecn.regionMatches(true, 0, "CE", 0, 2) || ecn.regionMatches(true, 0, "Congestion", 0, 10));
        record.marked = congested
                || row.parseFlag(LogField.MARKED)
                || (trafficClass >= 0 && (trafficClass & 3) == ECN_CONGESTION);
        record.becn = row.parseFlag(LogField.BECN);
        record.priority = row.parseUnsigned(LogField.PRIORITY, 4);
        if (record.link == LinkLayer.IB) {
            record.lane = row.parseUnsigned(LogField.LANE, 4);
        } else {
            record.vlanTagged =
                    row.hasField(LogField.VLAN) && !row.getText(LogField.VLAN).equals("0");
            record.vlanId = record.vlanTagged && CellFormat.isPlainInteger(row.getText(LogField.VLAN))
                    ? row.parseUnsigned(LogField.VLAN, 12)
                    : 0;
            record.vni = row.parseUnsigned(LogField.VNI, 24);
            record.udpSourcePort = row.parseUnsigned(LogField.UDP_SOURCE_PORT, 16);
            if (record.priority <= 0 && dscp >= 0) record.priority = dscp >> 3;
        }
    }

    void finish() {
        timestampParser.validateUnit(listener);
        buffer.flush(lastRowNs);
        linkParser.emitWarnings(listener);
        mislabelledRowFinder.emitWarnings(addressCache::containsKey, listener);
        if (missingOpcodeCount > 0) {
            listener.warning(
                    missingOpcodeCount + " RDMA packets were skipped because their rows have no opcode. Add the"
                            + " columns infiniband.bth.opcode and infiniband.bth.destqp to the export.");
        }
    }
}
