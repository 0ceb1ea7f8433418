package dev.weir.experiment.output;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.weir.emulator.attribution.CongestionRole;
import dev.weir.emulator.attribution.DelayCause;
import dev.weir.emulator.attribution.FlowExcess;
import dev.weir.emulator.result.FlowAttribution;
import dev.weir.emulator.result.FlowResult;
import dev.weir.experiment.format.Format;
import dev.weir.experiment.metrics.HostNames;
import dev.weir.experiment.metrics.SlowdownBin;
import dev.weir.replay.table.CellFormat;
import dev.weir.spi.param.Values;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** The columns and tables that say where and why flows were delayed. */
public final class AttributionTables {
    public static final String ROLES_FILE = "congestion_roles.csv";
    static final String SLOWDOWN_FILE = "slowdown_by_size.csv";

    /** The columns that {@link #addFlowCells} adds to {@code flows.csv}. */
    static final String FLOW_COLUMNS = "flow_index,src_name,dst_name,path,path_wait_ns,excess_ns,"
            + Arrays.stream(DelayCause.values())
                    .map(AttributionTables::getColumnName)
                    .collect(Collectors.joining(","));

    private static final DelayCause[] CAUSES = DelayCause.values();

    private AttributionTables() {}

    public static String getColumnName(DelayCause cause) {
        return "excess_" + Values.label(cause) + "_ns";
    }

    static void addFlowCells(List<String> cells, int flowIndex, FlowResult flow, HostNames names) {
        StringBuilder ports = new StringBuilder();
        StringBuilder waits = new StringBuilder();
        String separator = "";
        for (FlowAttribution.Hop hop : flow.attribution().getPath()) {
            ports.append(separator).append(hop.node()).append(':').append(hop.port());
            waits.append(separator).append(formatSum(hop.waitPs()));
            separator = " ";
        }
        FlowExcess excess = flow.attribution().getExcess();
        Collections.addAll(
                cells,
                Integer.toString(flowIndex),
                CellFormat.escapeFormula(names.getFabricName(flow.flow().src())),
                CellFormat.escapeFormula(names.getFabricName(flow.flow().dst())),
                CellFormat.escapeFormula(ports.toString()),
                waits.toString(),
                formatSum(excess.getTotalPs()));
        for (DelayCause cause : CAUSES) cells.add(formatSum(excess.getCausePs(cause)));
    }

    private static String formatSum(double sumPs) {
        return sumPs < Long.MAX_VALUE
                ? CellFormat.formatNanoseconds((long) sumPs)
                : BigDecimal.valueOf(sumPs).movePointLeft(3).toPlainString();
    }

    static void writeRoles(OutputStream out, List<FlowResult> flows) throws IOException {
        try (CsvWriter csv =
                ResultTables.openWriter(out, "flow_index,role,root_node,root_port,duration_ns,first_ns,last_ns")) {
            for (int index = 0; index < flows.size(); index++) {
                for (CongestionRole role : flows.get(index).attribution().getRoles()) {
                    csv.writeRecord(
                            Integer.toString(index),
                            Values.label(role.kind()),
                            CellFormat.escapeFormula(role.rootNode()),
                            role.rootNode().isEmpty() ? "" : Integer.toString(role.rootPort()),
                            CellFormat.formatNanoseconds(role.durationPs()),
                            CellFormat.formatNanoseconds(role.firstPs()),
                            CellFormat.formatNanoseconds(role.lastPs()));
                }
            }
        }
    }

    static void writeSlowdownBins(OutputStream out, List<SlowdownBin> bins) throws IOException {
        try (CsvWriter csv = ResultTables.openWriter(out, "traffic_class,min_bytes,max_bytes,count,p50,p95,p99")) {
            for (SlowdownBin bin : bins) {
                csv.writeRecord(
                        CellFormat.escapeFormula(bin.trafficClass()),
                        Long.toString(bin.minBytes()),
                        Long.toString(bin.maxBytes()),
                        Integer.toString(bin.count()),
                        Format.formatFixed(bin.p50(), 4),
                        Format.formatFixed(bin.p95(), 4),
                        Format.formatFixed(bin.p99(), 4));
            }
        }
    }
}
