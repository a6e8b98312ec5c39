package io.github.warpsim.host.cudart;

import io.github.warpsim.core.WarpsimException;
import io.github.warpsim.device.error.DeviceException;
import io.github.warpsim.device.error.ErrorCode;
import io.github.warpsim.host.bridge.Request;
import io.github.warpsim.host.library.CallTable;
import io.github.warpsim.host.library.HostPointer;
import io.github.warpsim.host.library.LibrarySession;
import io.github.warpsim.runtime.report.Report;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Answers one process's calls of the runtime, and turns their failures into CUDA's statuses. The
 * calls of other libraries on the same device pass through it too.
 */
public record RuntimeSession(Context context, Map<String, CallTable.Handler> handlers)
    implements LibrarySession {
  /** How a library tells a program of a failure. */
  public interface Statuses {
    /** Returns what the function returns. */
    int code(ErrorCode error);

    /** Returns what the library's header calls that. */
    String name(ErrorCode error);
  }

  /** The runtime alone also keeps a thread's last error. */
  private record OwnStatuses(Errors errors) implements Statuses {
    @Override
    public int code(ErrorCode error) {
      errors.failed(error);
      return error.code();
    }

    @Override
    public String name(ErrorCode error) {
      return error.cudaName();
    }
  }

  @Override
  public long answer(Request request) {
    return answer(request, CudaRuntime.NEWEST);
  }

  /** Tells whether the bridge makes a call by itself, and not the program. */
  public static boolean isBridgeCall(String name) {
    return ProgramHost.isOwnCall(name);
  }

  long answer(Request request, int cudaMajor) {
    CallTable.Handler handler = handler(request.name());
    if (ProgramHost.isOwnCall(request.name())) {
      long result = handler.invoke(request);
      context.watch.update();
      return result;
    }
    long before = context.pipelining.instructions();
    long result =
        serve(
            request,
            handler,
            new OwnStatuses(context.errors),
            () -> {
              context.cudaMajor = cudaMajor;
              if (request.name().startsWith("cuda")) {
                context.contexts.initialise();
              }
              if (!handler.isMarked(WorksAfterFault.class)) {
                context.contexts.enterRuntime();
              }
              return handler.invoke(request);
            });
    context.pipelining.served(request.name(), result, before);
    return result;
  }

  /**
   * Answers a call of any library.
   *
   * @param marked the method whose annotations say when the call is allowed
   */
  public long serve(
      Request request, CallTable.Handler marked, Statuses statuses, LongSupplier call) {
    boolean ownThread = request.thread() != Request.CALLBACK_THREAD;
    if (ownThread) {
      context.host.callStarted();
    }

    context.errors.calledBy(request.thread());
    context.failedCalls.called(request.thread(), request.name());
    context.cudaMajor = CudaRuntime.NEWEST;
    long result;
    try {
      requireAllowed(marked);
      result = call.getAsLong();
    } catch (DeviceException e) {
      if (e.error().isSticky()) {
        context.errors.stick(e.error());
      }
      context.failedCalls.failed(request.thread(), request.name(), e, statuses.name(e.error()));
      result = statuses.code(e.error());
    }
    if (ownThread) {
      context.host.callEnded();
    }
    if (request.name().startsWith("cu")) {
      context.forgetCallSite();
    }
    context.watch.update();
    return result;
  }

  /**
   * Makes a call of the runtime for the call that is being served. A failure is thrown, and missing
   * arguments are 0.
   */
  public long call(String name, long... arguments) {
    CallTable.Handler handler = handler(name);
    requireAllowed(handler);
    Request served = context.switchboard.current();
    ByteBuffer words = HostPointer.struct(served.arguments().limit());
    words.asLongBuffer().put(arguments);
    return handler.invoke(served.withArguments(words));
  }

  /** Returns the method that answers a call, or refuses the call. */
  public CallTable.Handler handler(String name) {
    CallTable.Handler handler = handlers.get(name);
    if (handler == null) {
      throw new WarpsimException(Unsupported.call(name));
    }
    return handler;
  }

  private void requireAllowed(CallTable.Handler handler) {
    Request request = context.switchboard.current();
    if (!handler.isMarked(WorksAfterFault.class)) {
      context.errors.requireNoFault();
      ErrorCode.NOT_PERMITTED.unless(
          request.thread() != Request.CALLBACK_THREAD, "a host function must not call CUDA");
    }
    if (handler.isMarked(UnsafeInCapture.class)) {
      context.streams.requireUnsafeAllowed(request.name());
    }
  }

  @Override
  public Summary finish() {
    List<Report> reports = context.closeDevice();
    return new Summary(reports, context.capture.hasSaved());
  }
}
