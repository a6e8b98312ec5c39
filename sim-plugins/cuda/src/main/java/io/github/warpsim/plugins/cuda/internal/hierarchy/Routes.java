package io.github.warpsim.plugins.cuda.internal.hierarchy;

import io.github.warpsim.core.spi.Request;
import io.github.warpsim.core.spi.Site;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The routes of a launch's instructions, each worked out and numbered when an SM first needs it. No
 * result depends on the numbers.
 */
final class Routes {
  private final SmSpec spec;
  private final List<Route> byIndex = new ArrayList<>();

  /**
   * By instruction: one can have several sites, and a generic one can reach several spaces. Links
   * never change, so a thread that misses another's new one only has to look again under the lock.
   */
  private final @Nullable Link[] known;

  private record Link(Route route, @Nullable Link next) {}

  Routes(SmSpec spec, int instructions) {
    this.spec = spec;
    known = new Link[instructions];
  }

  Route of(Request request) {
    Route route = find(request);
    return route == null ? add(request) : route;
  }

  synchronized Route get(int index) {
    return byIndex.get(index);
  }

  private @Nullable Route find(Request request) {
    Site site = request.site();
    for (Link link = known[site.id()]; link != null; link = link.next) {
      Route route = link.route;
      if (route.space() == request.space() && route.site().operation() == site.operation()) {
        return route;
      }
    }
    return null;
  }

  private synchronized Route add(Request request) {
    Route route = find(request);
    if (route == null) {
      route = Route.of(byIndex.size(), request.site(), request.space(), spec);
      byIndex.add(route);
      known[route.id()] = new Link(route, known[route.id()]);
    }
    return route;
  }
}
