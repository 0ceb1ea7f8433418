package dev.weir.experiment.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.emulator.result.RunResult;
import dev.weir.emulator.tap.TraceRecorder;
import dev.weir.experiment.format.Json;
import dev.weir.experiment.metrics.HostNames;
import dev.weir.experiment.metrics.RunStatus;
import dev.weir.experiment.metrics.RunSummary;
import dev.weir.experiment.metrics.SlowdownBin;
import dev.weir.experiment.metrics.TrafficClassMetrics;
import dev.weir.experiment.run.FinishedRun;
import dev.weir.experiment.run.RunListener;
import dev.weir.experiment.scenario.Plan;
import dev.weir.experiment.sink.Destinations;
import dev.weir.experiment.sink.PcapRequest;
import dev.weir.experiment.sink.SinkDispatcher;
import dev.weir.spi.BadInputException;
import dev.weir.spi.event.Event;
import dev.weir.spi.workload.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes the directory of one run, and sends its events and packets to the {@link Destinations}. It allocates only while
 * the run executes, so a sweep can create one for each trial in advance.
 */
public final class RunDirectoryWriter implements RunListener {
    private static final String SCENARIO_FILE = "scenario.yaml";
    private static final String MESSAGES_FILE = "messages.csv";
    private static final String FLOWS_FILE = "flows.csv";
    private static final String TRAFFIC_CLASSES_FILE = "traffic_classes.csv";
    private static final String PORTS_FILE = "ports.csv";
    private static final String SUMMARY_FILE = "summary.json";

    /** The summary is last: it marks the directory as complete. */
    public static final List<String> FILE_NAMES = List.of(
            SCENARIO_FILE,
            EventLog.FILE_NAME,
            MESSAGES_FILE,
            FLOWS_FILE,
            PORTS_FILE,
            TRAFFIC_CLASSES_FILE,
            AttributionTables.ROLES_FILE,
            AttributionTables.SLOWDOWN_FILE,
            JobTables.COLLECTIVES_FILE,
            JobTables.JOBS_FILE,
            RunReport.FILE_NAME,
            SUMMARY_FILE);

    /** A complete directory can lack these: release 0.1.0 wrote none of them. */
    private static final List<String> OPTIONAL_FILE_NAMES = List.of(
            JobTables.COLLECTIVES_FILE,
            JobTables.JOBS_FILE,
            TRAFFIC_CLASSES_FILE,
            AttributionTables.ROLES_FILE,
            AttributionTables.SLOWDOWN_FILE);

    private static final int EVENTS_PER_BATCH = 512;

    private final Plan plan;
    private final Path directory;
    private final Destinations destinations;
    private final Function<Plan, ? extends RunReport> reportFactory;
    private final SinkDispatcher dispatcher;
    private final OutputOpener outputOpener;
    private boolean hasSpareThread;
    private @Nullable BackgroundWriter background;
    private List<Event> eventBatch = new ArrayList<>();
    private @Nullable PcapRecording recording;
    private @Nullable OutputDirectory output;
    private @Nullable EventLog eventLog;
    private @Nullable RunReport report;
    private @Nullable RunOutcome outcome;

    /** Starts the transaction that the run's files are written in. */
    @FunctionalInterface
    interface OutputOpener {
        OutputDirectory openOutput() throws IOException;
    }

    /** {@code reportFactory} is typically {@code HtmlRunReport::new}. */
    public RunDirectoryWriter(
            Plan plan, Path directory, Destinations destinations, Function<Plan, ? extends RunReport> reportFactory) {
        this(plan, directory, destinations, reportFactory, () -> OutputDirectory.open(directory, plan.inputFiles()));
    }

    RunDirectoryWriter(
            Plan plan,
            Path directory,
            Destinations destinations,
            Function<Plan, ? extends RunReport> reportFactory,
            OutputOpener outputOpener) {
        this.outputOpener = outputOpener;
        this.plan = plan;
        this.directory = directory;
        this.destinations = destinations;
        this.reportFactory = reportFactory;
        dispatcher = destinations.createDispatcher();
    }

    /** Reads the summary in {@code directory}; empty if it is missing or invalid, or a result file is missing. */
    public static Optional<RunSummary> readSummary(Path directory) {
        try {
            return RunSummary.parseJson(Files.readAllBytes(directory.resolve(SUMMARY_FILE)))
                    .filter(summary -> summary.status() == RunStatus.ERROR
                            || FILE_NAMES.stream()
                                    .filter(name -> !OPTIONAL_FILE_NAMES.contains(name))
                                    .map(directory::resolve)
                                    .allMatch(Files::exists));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** Returns the outcome, once the run has finished or aborted. */
    public Optional<RunOutcome> getOutcome() {
        return Optional.ofNullable(outcome);
    }

    /** Checks that the run's files and its pcap file can be replaced. */
    public void checkWritable() throws IOException {
        OutputDirectory.checkWritable(directory, FILE_NAMES, plan.inputFiles());
        Optional<PcapRequest> request = destinations.getPcapRequest(directory);
        if (request.isPresent())
            PcapRecording.checkWritable(
                    request.get().file(),
                    plan,
                    FILE_NAMES.stream().map(directory::resolve).toList());
    }

    @Override
    public void onPrepare(TraceRecorder recorder) throws IOException {
        checkWritable();
        recording = destinations
                .getPcapRequest(directory)
                .map(request -> new PcapRecording(request, recorder))
                .orElse(null);
    }

    @Override
    public void onThreadCount(int threadCount) {
        hasSpareThread = threadCount > 1;
    }

    @Override
    public void onStart() throws IOException {
        background = new BackgroundWriter(hasSpareThread);
        output = outputOpener.openOutput();
        output.writeFile(SCENARIO_FILE, plan.yaml().getBytes(UTF_8));
        eventLog = new EventLog(plan.id(), output.createFile(EventLog.FILE_NAME), dispatcher);
        output.exposeFile(EventLog.FILE_NAME);
        report = reportFactory.apply(plan);
    }

    @Override
    public void onEvent(Event event) {
        requireNonNull(report).onEvent(event);
        // A sink sets the pace of the run, and must see each event at once.
        if (!hasSpareThread || dispatcher.isEnabled()) {
            requireNonNull(eventLog).accept(event);
            return;
        }
        eventBatch.add(event);
        try {
            if (eventBatch.size() == EVENTS_PER_BATCH) submitEventBatch();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void submitEventBatch() throws IOException {
        List<Event> events = eventBatch;
        EventLog log = requireNonNull(eventLog);
        eventBatch = new ArrayList<>(EVENTS_PER_BATCH);
        requireNonNull(background).submitTask(() -> events.forEach(log));
    }

    @Override
    public RunResult wrapEmulation(Emulation emulation) throws IOException {
        return recording == null ? emulation.run() : recording.recordEmulation(emulation, requireNonNull(output));
    }

    @Override
    public void onFinish(FinishedRun run) throws IOException {
        submitEventBatch();
        requireNonNull(background).awaitTask();
        requireNonNull(eventLog).close();
        OutputDirectory files = requireNonNull(output);
        Workload workload = plan.setup().workload();
        HostNames names = new HostNames(plan.setup());
        OutputStream messagesFile = files.createFile(MESSAGES_FILE);
        background.submitTask(() ->
                ResultTables.writeMessages(messagesFile, workload, run.result().messages(), names));
        ResultTables.writeFlows(
                files.createFile(FLOWS_FILE), workload, run.result().flows(), names);
        ResultTables.writePorts(
                files.createFile(PORTS_FILE),
                run.result().ports(),
                plan.setup().routes().getFabric(),
                names);
        AttributionTables.writeRoles(
                files.createFile(AttributionTables.ROLES_FILE), run.result().flows());
        AttributionTables.writeSlowdownBins(
                files.createFile(AttributionTables.SLOWDOWN_FILE),
                SlowdownBin.computeBins(workload, run.result().messages()));
        JobTables.writeTables(files, workload, run.result().applications());
        if (workload.hasTrafficClasses())
            ResultTables.writeRows(
                    files.createFile(TRAFFIC_CLASSES_FILE),
                    TrafficClassMetrics.computeAll(workload, run.result()).stream()
                            .map(TrafficClassMetrics::toColumns)
                            .toList());
        // A sweep never repeats a run that has a summary, so the sinks must be flushed before it is written.
        dispatcher.close();
        files.writeFile(RunReport.FILE_NAME, requireNonNull(report).render(run));
        background.awaitTask();
        outcome =
                new RunOutcome(plan, commitWithSummary(files, run.summary()), run.summary(), dispatcher.getFailures());
    }

    @Override
    public void onClose() throws IOException {
        try (dispatcher;
                OutputDirectory _ = output;
                EventLog _ = eventLog;
                BackgroundWriter _ = background) {
            background = null;
            eventBatch = new ArrayList<>();
            recording = null;
            output = null;
            eventLog = null;
            report = null;
        }
    }

    /** Writes an error to the directory, where the other shards of a sweep can read it. */
    @Override
    public void onAbort(RunSummary summary) {
        outcome = new RunOutcome(plan, directory, summary, List.of());
        if (summary.status() != RunStatus.ERROR) return;
        try {
            OutputDirectory.checkWritable(
                    directory, FILE_NAMES, plan.inputFiles()); // A directory with foreign files must remain unmodified.
            try (OutputDirectory files = outputOpener.openOutput()) {
                commitWithSummary(files, summary);
            }
        } catch (IOException | BadInputException _) {
            // The directory is the cause of the error, which the outcome already reports.
        }
    }

    @Override
    public void onCancel() {
        dispatcher.requestShutdown();
    }

    /** Returns the directory that the files are in. */
    private Path commitWithSummary(OutputDirectory files, RunSummary summary) throws IOException {
        files.writeFile(SUMMARY_FILE, Json.toIndentedText(summary.toJsonTree()).getBytes(UTF_8));
        return directory.resolve(files.commit(summary.status().isAborted()));
    }
}
