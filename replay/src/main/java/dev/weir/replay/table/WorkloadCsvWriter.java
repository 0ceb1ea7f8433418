package dev.weir.replay.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.weir.spi.param.Unit;
import dev.weir.spi.param.Values;
import dev.weir.spi.workload.Milestone;
import dev.weir.spi.workload.Operation;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes a workload as CSV that {@link WorkloadCsv} reads back unchanged. There can be one row per captured packet, so
 * the cells that all rows of a flow share are encoded once.
 */
public final class WorkloadCsvWriter {
    /** The column {@code traffic_class} follows these only if the workload has classes. */
    private static final String HEADER = WorkloadColumn.getHeadings().stream()
            .filter(heading -> !heading.equals(WorkloadColumn.TRAFFIC_CLASS.getHeading()))
            .collect(Collectors.joining(","));
    /** The columns that describe a flow, not a message. */
    public static final String TRAIT_HEADINGS = "weight,priority,tenant,transport,mtu,cc";

    private static final int FLUSH_THRESHOLD_CHARS = 1 << 16;

    private final Workload workload;
    private final boolean hasTrafficClasses;

    /** Each char is one byte of UTF-8, so that a flush is a plain copy and not an encoding pass. */
    private final StringBuilder rows = new StringBuilder();

    private final StringWriter encoded = new StringWriter();
    private final CsvWriter encoder =
            CsvWriter.builder().lineDelimiter(LineDelimiter.LF).autoFlush(true).build(encoded);
    private final Map<Operation, String> operationLabels = new EnumMap<>(Operation.class);
    private final Map<QueuePair.Traits, String> cellsByTraits = new HashMap<>();
    private final @Nullable FlowCells[] cellsByFlow;

    /** A flow's encoded cells with the delimiters around them: src to flow, and weight to traffic_class. */
    private record FlowCells(String endpoints, String traits) {}

    private WorkloadCsvWriter(Workload workload) {
        this.workload = workload;
        hasTrafficClasses = workload.hasTrafficClasses();
        cellsByFlow = new FlowCells[workload.flows().size()];
        for (Operation operation : Operation.values()) operationLabels.put(operation, Values.label(operation));
    }

    /** Returns whether {@code head} starts with the exact header that this class writes. */
    public static boolean hasOwnHeader(byte[] head) {
        return new String(head, UTF_8).startsWith(HEADER + "\n");
    }

    /** Writes the header and every message, and closes {@code out}. */
    public static void write(Workload workload, OutputStream out) throws IOException {
        try (out) {
            new WorkloadCsvWriter(workload).writeRows(out);
        }
    }

    private void writeRows(OutputStream out) throws IOException {
        rows.append(HEADER)
                .append(hasTrafficClasses ? "," + WorkloadColumn.TRAFFIC_CLASS.getHeading() : "")
                .append('\n');
        for (int message = 0; message < workload.size(); message++) {
            appendRow(message);
            if (rows.length() >= FLUSH_THRESHOLD_CHARS) flushRows(out);
        }
        flushRows(out);
    }

    private void flushRows(OutputStream out) throws IOException {
        out.write(rows.toString().getBytes(ISO_8859_1));
        rows.setLength(0);
    }

    private void appendRow(int message) {
        FlowCells flow = getFlowCells(workload.flowIndex(message));
        if (workload.hasNames()) rows.append(encodeCells(workload.id(message)));
        else rows.append(message);
        rows.append(flow.endpoints).append(operationLabels.get(workload.operation(message)));
        rows.append(',').append(workload.bytes(message)).append(',');
        appendTime(workload.startPs(message));
        rows.append(',');
        appendDependencies(message);
        rows.append(',');
        if (workload.delayPs(message) != 0) appendTime(workload.delayPs(message));
        rows.append(flow.traits);
    }

    private void appendTime(long timePs) {
        if (timePs % Unit.PS_PER_NS == 0) rows.append(timePs / Unit.PS_PER_NS);
        else rows.append(CellFormat.formatNanoseconds(timePs));
    }

    private void appendDependencies(int message) {
        int cellStart = rows.length();
        for (int dependencyIndex = 0; dependencyIndex < workload.waits(message); dependencyIndex++) {
            if (dependencyIndex > 0) rows.append(' ');
            int predecessor = workload.awaitedMessage(message, dependencyIndex);
            if (workload.hasNames()) rows.append(workload.id(predecessor));
            else rows.append(predecessor);
            if (workload.awaitedMilestone(message, dependencyIndex) == Milestone.SENT)
                rows.append(WorkloadColumn.SENT_SUFFIX);
        }
        // Only user-defined ids can need quoting.
        if (workload.hasNames() && rows.length() > cellStart)
            rows.replace(cellStart, rows.length(), encodeCells(rows.substring(cellStart)));
    }

    private FlowCells getFlowCells(int index) {
        FlowCells cells = cellsByFlow[index];
        if (cells != null) return cells;
        QueuePair flow = workload.flows().get(index);
        List<String> hosts = workload.hosts();
        cells = new FlowCells(
                "," + encodeCells(hosts.get(flow.src()), hosts.get(flow.dst()), flow.name()) + ",",
                cellsByTraits.computeIfAbsent(
                        flow.traits(),
                        traits -> "," + encodeCells(formatTraits(traits))
                                + (hasTrafficClasses ? "," + encodeCells(traits.trafficClass()) : "") + "\n"));
        cellsByFlow[index] = cells;
        return cells;
    }

    /** Returns the cells of {@link #TRAIT_HEADINGS}, without escaping. */
    public static String[] formatTraits(QueuePair.Traits flowTraits) {
        return new String[] {
            flowTraits.weight() == 1 ? "" : Values.format(flowTraits.weight()),
            Integer.toString(flowTraits.priority()),
            flowTraits.tenant(),
            Values.label(flowTraits.transport()),
            flowTraits.mtuBytes() == 0 ? "" : Integer.toString(flowTraits.mtuBytes()),
            flowTraits.cc()
        };
    }

    private String encodeCells(String... texts) {
        StringBuffer record = encoded.getBuffer();
        record.setLength(0);
        Arrays.setAll(texts, i -> CellFormat.escapeFormula(texts[i]));
        encoder.writeRecord(texts);
        return new String(record.substring(0, record.length() - 1).getBytes(UTF_8), ISO_8859_1);
    }
}
