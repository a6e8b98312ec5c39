package io.github.warpsim.core.internal.space;

import io.github.warpsim.core.spi.GlobalView;
import io.github.warpsim.core.spi.WarpView;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The spaces as one SM sees them. Its global stores stay its own until {@link #commit}, so SMs can
 * run at once and in any order.
 */
public interface SmSpaces extends GlobalView {
  /**
   * Checks an access, which must come before anything else is done with it.
   *
   * @throws Fault if a lane is out of bounds or misaligned
   */
  void check(WarpAccess access);

  void load(WarpAccess access);

  void store(WarpAccess access);

  /** Makes a global load that needs no {@link #check}, as the site's last check holds for it. */
  void loadGlobal(WarpAccess access);

  /** Makes a global store of that kind. */
  void storeGlobal(WarpAccess access);

  /**
   * Answers a texture instruction for the given lanes.
   *
   * @throws Fault if a lane names no texture
   */
  void fetch(TextureFetch.Form form, WarpView warp, int lanes, TextureFetch fetch);

  /**
   * Applies a shared or local atomic. A global one is only logged: the instance must then stay as
   * it is until the commit.
   */
  void atomic(WarpAccess access);

  /**
   * Applies a shared atomic, or logs a global reduction, straight from the lanes' registers, and
   * returns true; or leaves it to {@link #atomic}. A commit tells nobody of it.
   */
  boolean updateWords(WarpAccess access);

  /** Returns the surface object with a handle, or null if there is none. */
  @Nullable Surface surface(long handle);

  /** Returns the address of a new block on the kernels' heap, or 0 if that is full. */
  long malloc(int sm, long bytes);

  /** Frees such a block, and returns whether there was one at the address. */
  boolean free(long address);

  /** Returns whether a commit has anything to do. */
  boolean hasPending();

  /**
   * Applies the logged stores and atomics in order. No SM is running.
   *
   * @param compare whether the answer must be exact; otherwise any store counts as a change
   * @param applied told of each atomic, once its old values are in its words
   * @return whether memory changed
   */
  boolean commit(boolean compare, Consumer<WarpAccess> applied);
}
