package dev.weir.experiment.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.weir.emulator.fabric.Fabric;
import dev.weir.emulator.result.FlowResult;
import dev.weir.emulator.result.MessageResults;
import dev.weir.emulator.result.PortResult;
import dev.weir.experiment.format.Format;
import dev.weir.experiment.metrics.HostNames;
import dev.weir.replay.table.CellFormat;
import dev.weir.replay.table.WorkloadCsvWriter;
import dev.weir.spi.param.Values;
import dev.weir.spi.workload.QueuePair;
import dev.weir.spi.workload.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a run's CSV files. Every method closes its stream. */
public final class ResultTables {
    private static final int MAX_CACHED_TRAITS = 1024;

    private ResultTables() {}

    static CsvWriter openWriter(OutputStream out, String header) {
        return openWriter(out, header.split(",", -1));
    }

    private static CsvWriter openWriter(OutputStream out, String[] columns) {
        return CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out).writeRecord(columns);
    }

    public static void writeMessages(OutputStream out, Workload workload, MessageResults results, HostNames names)
            throws IOException {
        try (CsvWriter csv = openWriter(
                out,
                "id,src,dst,flow,op,bytes,start_ns,fct_ns,ideal_fct_ns,slowdown,traffic_class,flow_index,src_name,dst_name,"
                        + WorkloadCsvWriter.TRAIT_HEADINGS)) {
            // Flows share a few instances, so a lookup by identity saves hashing their fields for each row.
            IdentityHashMap<QueuePair.Traits, List<String>> cellsByTraits = new IdentityHashMap<>();
            List<String> cells = new ArrayList<>();
            for (int message = 0; message < workload.size(); message++) {
                QueuePair flow = workload.flow(message);
                boolean posted = results.wasPosted(message);
                boolean completed = results.isCompleted(message);
                cells.clear();
                Collections.addAll(
                        cells,
                        CellFormat.escapeFormula(workload.id(message)),
                        CellFormat.escapeFormula(workload.hosts().get(flow.src())),
                        CellFormat.escapeFormula(workload.hosts().get(flow.dst())),
                        CellFormat.escapeFormula(flow.name()),
                        Values.label(workload.operation(message)),
                        Long.toString(workload.bytes(message)),
                        posted ? CellFormat.formatNanoseconds(results.postedPs(message)) : "",
                        completed ? CellFormat.formatNanoseconds(results.fctPs(message)) : "",
                        posted ? CellFormat.formatNanoseconds(results.idealPs(message)) : "",
                        completed ? Format.formatFixed(results.slowdown(message), 4) : "",
                        CellFormat.escapeFormula(flow.traits().trafficClass()),
                        Integer.toString(workload.flowIndex(message)),
                        CellFormat.escapeFormula(names.getFabricName(flow.src())),
                        CellFormat.escapeFormula(names.getFabricName(flow.dst())));
                // The traits make this file the same workload when it is an input.
                if (cellsByTraits.size() > MAX_CACHED_TRAITS) cellsByTraits.clear();
                cells.addAll(cellsByTraits.computeIfAbsent(
                        flow.traits(),
                        traits -> Arrays.stream(WorkloadCsvWriter.formatTraits(traits))
                                .map(CellFormat::escapeFormula)
                                .toList()));
                csv.writeRecord(cells);
            }
        }
    }

    public static void writeFlows(OutputStream out, Workload workload, List<FlowResult> flows, HostNames names)
            throws IOException {
        String header =
                "src,dst,flow,messages,completed,payload_bytes,active_ns,goodput_gbps,data_packets,retransmitted_packets,"
                        + "timeouts,marks,notifications,throttled_ns,paused_ns,nic_wait_ns,queued_ns,"
                        + "contributor_ns,victim_ns,bystander_ns,traffic_class," + AttributionTables.FLOW_COLUMNS;
        try (CsvWriter csv = openWriter(out, header)) {
            List<String> cells = new ArrayList<>();
            for (int index = 0; index < flows.size(); index++) {
                FlowResult flow = flows.get(index);
                cells.clear();
                Collections.addAll(
                        cells,
                        CellFormat.escapeFormula(
                                workload.hosts().get(flow.flow().src())),
                        CellFormat.escapeFormula(
                                workload.hosts().get(flow.flow().dst())),
                        CellFormat.escapeFormula(flow.flow().name()),
                        Long.toString(flow.posted()),
                        Long.toString(flow.completed()),
                        Long.toString(flow.deliveredBytes()),
                        CellFormat.formatNanoseconds(flow.activePs()),
                        Double.isNaN(flow.goodputBps()) ? "" : Format.formatFixed(flow.goodputBps() / 1e9, 6),
                        Long.toString(flow.dataPackets()),
                        Long.toString(flow.retransmittedPackets()),
                        Long.toString(flow.timeouts()),
                        Long.toString(flow.marks()),
                        Long.toString(flow.notifications()),
                        CellFormat.formatNanoseconds(flow.throttledPs()),
                        CellFormat.formatNanoseconds(flow.pausedPs()),
                        CellFormat.formatNanoseconds(flow.nicWaitPs()),
                        CellFormat.formatNanoseconds(flow.queuedPs()),
                        CellFormat.formatNanoseconds(flow.contributorPs()),
                        CellFormat.formatNanoseconds(flow.victimPs()),
                        CellFormat.formatNanoseconds(flow.bystanderPs()),
                        CellFormat.escapeFormula(flow.flow().traits().trafficClass()));
                AttributionTables.addFlowCells(cells, index, flow, names);
                csv.writeRecord(cells);
            }
        }
    }

    public static void writePorts(OutputStream out, List<PortResult> ports, Fabric fabric, HostNames names)
            throws IOException {
        String header =
                "node,port,kind,peer,peer_port,rate_gbps,sent_bytes,payload_bytes,packets,utilisation,queue_mean_bytes,"
                        + "queue_peak_bytes,marks,drops,pauses_sent,pauses_received,blocked_ns,root_ns,victim_ns,node_name,peer_name";
        List<HostNames.PortEnds> ends = names.listPortEnds();
        try (CsvWriter csv = openWriter(out, header)) {
            for (int index = 0; index < ports.size(); index++) {
                PortResult port = ports.get(index);
                csv.writeRecord(
                        CellFormat.escapeFormula(port.node()),
                        Long.toString(port.port()),
                        port.onHost() ? "host" : "switch",
                        CellFormat.escapeFormula(port.peer()),
                        Long.toString(port.peerPort()),
                        BigDecimal.valueOf(port.rateBps(), 9)
                                .stripTrailingZeros()
                                .toPlainString(),
                        Long.toString(port.sentBytes()),
                        Long.toString(port.sentPayloadBytes()),
                        Long.toString(port.sentPackets()),
                        Format.formatFixed(port.utilisation(), 4),
                        Long.toString(port.meanQueueBytes()),
                        Long.toString(port.peakQueueBytes()),
                        Long.toString(port.marks()),
                        Long.toString(port.drops()),
                        Long.toString(port.pausesSent()),
                        Long.toString(port.pausesReceived()),
                        CellFormat.formatNanoseconds(port.blockedPs()),
                        CellFormat.formatNanoseconds(port.rootPs()),
                        CellFormat.formatNanoseconds(port.victimPs()),
                        CellFormat.escapeFormula(fabric.getName(ends.get(index).node())),
                        CellFormat.escapeFormula(fabric.getName(ends.get(index).peer())));
            }
        }
    }

    /** Writes one row per map, with a column for every key of any map. */
    public static void writeRows(OutputStream out, List<Map<String, Object>> rows) throws IOException {
        // The largest row sets the column order, so that a run without results does not change it.
        Set<String> columns = new LinkedHashSet<>(
                Collections.max(rows, Comparator.comparingInt(Map::size)).keySet());
        rows.forEach(row -> columns.addAll(row.keySet()));
        try (CsvWriter csv =
                openWriter(out, columns.stream().map(CellFormat::escapeFormula).toArray(String[]::new))) {
            for (Map<String, Object> row : rows)
                csv.writeRecord(columns.stream()
                        .map(row::get)
                        .map(ResultTables::formatCell)
                        .toList());
        }
    }

    private static String formatCell(@Nullable Object value) {
        if (value == null || (value instanceof Double number && number.isNaN())) return "";
        if (value instanceof BigDecimal number) return number.toPlainString();
        return value instanceof Number ? value.toString() : CellFormat.escapeFormula(value.toString());
    }
}
