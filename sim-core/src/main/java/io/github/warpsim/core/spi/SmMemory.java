package io.github.warpsim.core.spi;

/**
 * The part of the memory hierarchy that one SM owns: its load/store unit, banks and caches. It
 * holds no data. Different SMs are driven by different host threads at once.
 */
public interface SmMemory {
  /** The answer of {@link #issue} when it depends on what the SMs share. */
  long PENDING = -1;

  /** The descriptor of a bulk copy that has none. */
  long NO_TENSOR_MAP = -1;

  /**
   * Serves a request to any space but shared memory, and returns the cycle at which its result can
   * be used, or {@link #PENDING}. Cycles do not decrease from call to call.
   *
   * @param ticket names a pending request to {@link Completions}; negative if nobody waits for it
   */
  long issue(Request request, long cycle, int ticket, Counters counters);

  /**
   * Serves a request of so many passes in shared memory, and returns the cycle at which its result
   * can be used. A warp shuffle arrives as one pass.
   */
  long issueShared(int passes, long cycle);

  /**
   * Returns the first cycle at which there is room for another request: the queue's back-pressure.
   */
  long acceptsAt();

  /**
   * A bulk copy has its turn. Its lines then come to {@link #issue} a few at a time, in requests
   * whose passes also count the rows that lie outside the tensor, and in which a line's lanes are
   * the blocks that receive it.
   *
   * @param tensorMap the address of its descriptor, or {@link #NO_TENSOR_MAP}
   * @param promotionBytes what the L2 is to fetch round each miss, or 0
   */
  default void beginBulk(long tensorMap, int promotionBytes, long cycle) {}

  /** Returns the first cycle at which there is room for another request of a bulk copy. */
  default long bulkAcceptsAt() {
    return acceptsAt();
  }

  /**
   * A warp fences beyond its block. Returns the cycle at which the fence has passed the SM's
   * earlier writes, and its round trip starts.
   *
   * @param acquires whether later loads must not be served from the SM's own caches
   */
  default long fence(long cycle, boolean acquires) {
    return cycle;
  }

  /** Returns the cycle until which a block barrier waits for this SM's stores, if it does. */
  default long storesDrainAt() {
    return 0;
  }

  /**
   * Called as each epoch of the SM starts, which is whenever it has a block: completes every
   * request that was left pending.
   */
  void collect(Completions completions, Counters counters);

  /**
   * Asks for the events of the SM's L1, before the first request. It is not called if nothing
   * listens. An event that is reported during {@link #issue} is put down to the issuing warp.
   */
  default void listen(CacheListener listener) {}

  /** Told when a pending request's result can be used. */
  interface Completions {
    /** Gives the cycle at which the request with a ticket is answered. */
    void complete(int ticket, long cycle);
  }
}
