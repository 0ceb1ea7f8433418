package dev.weir.replay.trace;

import dev.weir.replay.job.Program;
import dev.weir.replay.job.Step;
import dev.weir.replay.nccl.CollectiveCall;
import dev.weir.replay.nccl.CollectiveOp;
import dev.weir.spi.BadInputException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads one rank's PyTorch profiler trace, event by event, and keeps only the GPU's kernels and copies. */
public final class KinetoReader {
    private static final Pattern HEAD =
            Pattern.compile("\\W{0,8}\\{.*\"(traceEvents|schemaVersion|distributedInfo)\"\\s*:", Pattern.DOTALL);
    private static final Pattern GPU_CATEGORY = Pattern.compile("(?i)kernel|(gpu_)?mem(cpy|set)");

    /** By the first of these that a collective's name contains, once its underscores are removed. */
    private static final List<Map.Entry<String, CollectiveOp>> OPS = List.of(
            Map.entry("allreduce", CollectiveOp.ALL_REDUCE),
            Map.entry("barrier", CollectiveOp.ALL_REDUCE),
            Map.entry("allgather", CollectiveOp.ALL_GATHER),
            Map.entry("reducescatter", CollectiveOp.REDUCE_SCATTER),
            Map.entry("alltoall", CollectiveOp.ALL_TO_ALL),
            Map.entry("broadcast", CollectiveOp.BROADCAST),
            Map.entry("reduce", CollectiveOp.REDUCE),
            Map.entry("gather", CollectiveOp.GATHER),
            Map.entry("scatter", CollectiveOp.SCATTER));

    /** Not static, since every input is probed with this class and a mapper is slow to load. */
    private final JsonMapper mapper = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS) // Python writes NaN, also in fields that replay ignores.
            .build();

    private final KinetoTimeline timeline = new KinetoTimeline();
    private final Map<RankFile.ProcessGroup, Integer> groupIndexes = new LinkedHashMap<>();
    private JsonNode distributedInfo = mapper.missingNode();
    private long eventCount;

    private KinetoReader() {}

    public static boolean matchesFormat(byte[] head) {
        return HEAD.matcher(new String(head, StandardCharsets.ISO_8859_1).replace("\0", ""))
                .lookingAt();
    }

    public static RankFile readFile(InputStream in) {
        KinetoReader reader = new KinetoReader();
        try (JsonParser parser = reader.mapper.createParser(in)) {
            parser.nextToken();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                boolean isArray = parser.nextToken() == JsonToken.START_ARRAY;
                if (name.equals("distributedInfo")) reader.distributedInfo = reader.mapper.readTree(parser);
                else if (!name.equals("traceEvents") || !isArray) parser.skipChildren();
                else while (parser.nextToken() != JsonToken.END_ARRAY) reader.addEvent(reader.mapper.readTree(parser));
            }
            return reader.createFile();
        } catch (JacksonException e) {
            throw new BadInputException(
                    "The Kineto trace is truncated or invalid after " + reader.eventCount + " events: "
                            + e.getOriginalMessage(),
                    e);
        }
    }

    private void addEvent(JsonNode event) {
        eventCount++;
        if (!event.path("ph").asString("").equals("X")
                || !GPU_CATEGORY.matcher(event.path("cat").asString("").strip()).matches()) return;
        double startUs = readTimeUs(event, "ts");
        KinetoTimeline.Interval interval =
                new KinetoTimeline.Interval(startUs, startUs + Math.max(0, readTimeUs(event, "dur")));
        if (!event.path("name").asString("").matches("(void )?nccl.*")) {
            timeline.addCompute(interval);
            return;
        }
        String name = "event " + eventCount + " " + event.path("name").asString();
        try {
            timeline.addCall(interval, createCall(name, event.path("args")));
        } catch (BadInputException e) {
            throw e.at(BadInputException.quote(name));
        }
    }

    private double readTimeUs(JsonNode event, String key) {
        JsonNode value = event.path(key);
        double timeUs = value.isNull() ? Double.NaN : value.asDouble(Double.NaN);
        if (!Double.isFinite(timeUs))
            throw new BadInputException(
                    "Event " + eventCount + " needs a number of microseconds as its '" + key + "'.");
        return timeUs;
    }

    private Step.Collective createCall(String name, JsonNode arguments) {
        for (String key : List.of("Collective name", "In msg nelems", "dtype")) {
            if (!arguments.has(key)) {
                throw new BadInputException(
                        "The NCCL kernel has no '" + key
                                + "', which replay needs and no option can supply. Record the trace with a PyTorch release that logs it.");
            }
        }
        String opName = arguments.path("Collective name").asString();
        CollectiveOp op = OPS.stream()
                .filter(entry ->
                        opName.toLowerCase(Locale.ROOT).replace("_", "").contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException(
                                BadInputException.quote(opName)
                                        + " is not a collective. Sends and receives are replayed only from GOAL and Chakra traces, which match them by peer and tag."));
        long elementCount = Math.max(
                arguments.path("In msg nelems").asLong(),
                arguments.path("Out msg nelems").asLong(0));
        long bytes = TraceValues.requireBytes(TraceValues.requireBytes(elementCount)
                * getElementBytes(arguments.path("dtype").asString()));
        return new Step.Collective(
                name,
                new CollectiveCall(op, bytes, 0),
                groupIndexes.computeIfAbsent(readGroup(arguments), _ -> groupIndexes.size()));
    }

    /** PyTorch abbreviates a long list of ranks as {@code [0, 8, ..., 1016]}; such a list has a constant stride. */
    private static RankFile.ProcessGroup readGroup(JsonNode arguments) {
        JsonNode value = arguments.path("Process Group Ranks");
        String text = value.isArray() ? value.toString() : value.asString("");
        List<Integer> listedRanks = Pattern.compile("\\d{1,9}")
                .matcher(text)
                .results()
                .map(match -> Integer.valueOf(match.group()))
                .toList();
        List<Integer> ranks = !text.contains("...") || listedRanks.size() < 2
                ? listedRanks
                : IntStream.range(
                                0,
                                TraceValues.requireRankCount(
                                        arguments.path("Group size").asLong(0)))
                        .mapToObj(member -> listedRanks.get(0) + member * (listedRanks.get(1) - listedRanks.get(0)))
                        .toList();
        return new RankFile.ProcessGroup(
                "pg" + arguments.path("Process Group Name").asString(""), ranks);
    }

    private static int getElementBytes(String type) {
        return switch (type) {
            case "Byte", "Char", "Bool" -> 1;
            case "Short", "Half", "BFloat16" -> 2;
            case "Int", "Float" -> 4;
            case "Long", "Double" -> 8;
            default -> {
                if (type.startsWith("Float8")) yield 1;
                throw new BadInputException("The dtype " + BadInputException.quote(type) + " has no known size.");
            }
        };
    }

    private RankFile createFile() {
        if (groupIndexes.isEmpty())
            throw new BadInputException("The Kineto trace has no NCCL kernel among its " + eventCount + " events.");
        Program program = timeline.buildProgram();
        int rankCount = distributedInfo.has("world_size")
                ? TraceValues.requireRankCount(
                        distributedInfo.path("world_size").asLong())
                : 0;
        return new RankFile(
                distributedInfo.path("rank").asInt(0),
                program,
                List.copyOf(groupIndexes.keySet()),
                false,
                TraceSummary.ofPrograms("Kineto", rankCount, eventCount, List.of(program)),
                List.of(
                        "A Kineto trace records no dependencies: a collective is assumed to block the computation if the GPU"
                                + " started no other kernel in its second half and ran none at its end."));
    }
}
