package muslin.transport;

/** What a key can stand for. */
sealed interface Keyed permits MemoryRegion, MemoryWindow {}
