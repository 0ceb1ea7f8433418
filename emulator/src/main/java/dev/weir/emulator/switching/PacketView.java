package dev.weir.emulator.switching;

import static java.util.Objects.requireNonNull;

import dev.weir.emulator.link.Descriptor;
import dev.weir.emulator.link.Packet;
import dev.weir.spi.feedback.Payload;
import dev.weir.spi.feedback.PayloadFormat;
import dev.weir.spi.marking.PacketInSwitch;
import org.jspecify.annotations.Nullable;

/** The reusable view through which a switch exposes packets to its marker. */
final class PacketView implements PacketInSwitch {
    private final Switch switchNode;
    private long arrivalPs;
    private long descriptorHeader;
    private long reference;

    @Nullable
    MarkerContext context;

    private @Nullable Payload emptyHeader;
    private int output;
    private long inputBytes;
    private long outputBytes;
    private boolean outputWasBlocked;

    PacketView(Switch switchNode) {
        this.switchNode = switchNode;
    }

    void bindPacket(
            long arrivalPs, long header, long reference, SwitchPort outputPort, long inputBytes, long outputBytes) {
        this.arrivalPs = arrivalPs;
        descriptorHeader = header;
        this.reference = reference;
        this.inputBytes = inputBytes;
        this.outputBytes = outputBytes;
        output = outputPort.index;
        outputWasBlocked = (outputPort.lanesBlockedSinceDeparture >> lane() & 1) != 0;
    }

    @Override
    public int input() {
        return Descriptor.getInPort(descriptorHeader);
    }

    @Override
    public int output() {
        return output;
    }

    @Override
    public int lane() {
        return Descriptor.getLane(descriptorHeader);
    }

    @Override
    public int wireBytes() {
        return Descriptor.getWireBytes(descriptorHeader);
    }

    @Override
    public int marks() {
        return switchNode.getPacket(reference).marks;
    }

    @Override
    public boolean isData() {
        return Descriptor.getKind(descriptorHeader) == Packet.DATA;
    }

    @Override
    public long arrivalPs() {
        return arrivalPs;
    }

    @Override
    public long inputBytes() {
        return inputBytes;
    }

    @Override
    public long outputBytes() {
        return outputBytes;
    }

    @Override
    public boolean outputWasBlocked() {
        return outputWasBlocked;
    }

    @Override
    public Payload header() {
        Packet packet = switchNode.getPacket(reference);
        if (isData() && packet.hasFlag(Packet.CARRIES_PAYLOAD)) return packet.getExtension().payload;
        if (emptyHeader == null) emptyHeader = new Payload(PayloadFormat.EMPTY);
        return emptyHeader;
    }

    @Override
    public void sendToSource(Payload feedback) {
        if (isData())
            requireNonNull(context)
                    .getFeedbackSender()
                    .sendToSource(switchNode.loadPacket(descriptorHeader, reference), feedback);
    }
}
