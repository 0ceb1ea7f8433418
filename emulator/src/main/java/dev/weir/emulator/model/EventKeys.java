package dev.weir.emulator.model;

import dev.weir.spi.param.Parameter;
import java.util.List;

/** The scenario keys that enable per-packet and per-post events, which are otherwise only counted. */
public final class EventKeys {
    public static final Parameter<Boolean> MARKS =
            Parameter.flag("events.marks", false, "An event for each packet that is marked");
    public static final Parameter<Boolean> NOTIFICATIONS =
            Parameter.flag("events.notifications", false, "An event for each congestion notification packet");
    public static final Parameter<Boolean> PAUSES =
            Parameter.flag("events.pauses", false, "An event for each PFC pause and resume");
    public static final Parameter<Boolean> DROPS =
            Parameter.flag("events.drops", false, "An event for each packet that is dropped or lost");

    public static final Parameter<Boolean> POSTS =
            Parameter.flag("events.posts", false, "An event for each message that is posted");

    public static final List<Parameter<Boolean>> PER_PACKET = List.of(MARKS, NOTIFICATIONS, PAUSES, DROPS);

    static final List<Parameter<?>> ALL = List.of(MARKS, NOTIFICATIONS, PAUSES, DROPS, POSTS);

    private EventKeys() {}
}
