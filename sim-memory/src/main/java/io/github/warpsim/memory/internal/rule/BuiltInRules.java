package io.github.warpsim.memory.internal.rule;

import io.github.warpsim.memory.BankModel;
import io.github.warpsim.memory.Coalescer;
import java.util.Map;

/** The rules that any chip's parameters can choose, by name. */
public final class BuiltInRules {
  public static final Map<String, Coalescer> COALESCERS =
      Map.of(
          "in-order", new InOrderCoalescer(),
          "segments", new SegmentCoalescer(),
          "lines", new LineCoalescer(),
          "split-sectors", new SectorCoalescer(true),
          "sector-runs", new SectorRunCoalescer(),
          "sectors", new SectorCoalescer(false));

  public static final Map<String, BankModel> BANK_MODELS =
      Map.of(
          "half-warp", new HalfWarpBanks(),
          "replaying", new ReplayingBanks(),
          "wide-4-byte", new WideBanks(4),
          "wide-8-byte", new WideBanks(8),
          "pairing", new PairingBanks());

  private BuiltInRules() {}
}
