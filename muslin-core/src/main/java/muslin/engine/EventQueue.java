package muslin.engine;

/** Where a scheduled event waits. */
sealed interface EventQueue permits EventHeap, EventLine, EventWheel {
    void remove(Event event);
}
