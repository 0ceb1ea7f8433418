package dev.weir.emulator.link;

import java.util.Arrays;

/** One worker's outgoing mailboxes, by address. It writes one set in a window while other workers drain the other. */
final class Outbox {
    private Mailbox[] writeMailboxes;
    private Mailbox[] readMailboxes;

    Outbox(int addressCount) {
        writeMailboxes = new Mailbox[addressCount];
        readMailboxes = new Mailbox[addressCount];
        Arrays.setAll(writeMailboxes, _ -> new Mailbox());
        Arrays.setAll(readMailboxes, _ -> new Mailbox());
    }

    void sendRemote(int address, Node node, long arrivalPs, long header, long reference) {
        writeMailboxes[address].addPacket(node, arrivalPs, header, reference);
    }

    void swapMailboxes() {
        Mailbox[] drained = readMailboxes;
        readMailboxes = writeMailboxes;
        writeMailboxes = drained;
    }

    Mailbox getPublishedMailbox(int address) {
        return readMailboxes[address];
    }
}
