package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import java.util.Arrays;

/** The routes of one SM's instructions, each worked out when it is first needed. */
final class Routes {
  private static final Route[] NONE = {};

  private final SmSpec spec;

  /** By instruction: one can have several sites, and a generic one can reach several spaces. */
  private final Route[][] known;

  Routes(SmSpec spec, int instructions) {
    this.spec = spec;
    known = new Route[instructions][];
    Arrays.fill(known, NONE);
  }

  Route of(Request request) {
    Site site = request.site();
    for (Route route : known[site.id()]) {
      if (route.space() == request.space() && route.site().operation() == site.operation()) {
        return route;
      }
    }
    return add(request);
  }

  private Route add(Request request) {
    int id = request.site().id();
    Route route = Route.of(request.site(), request.space(), spec);
    known[id] = Arrays.copyOf(known[id], known[id].length + 1);
    known[id][known[id].length - 1] = route;
    return route;
  }
}
