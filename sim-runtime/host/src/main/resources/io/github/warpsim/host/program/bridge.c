// Carries calls to the simulator, and lets it read and write this process's memory meanwhile.
// Nothing here knows what a call means. All the libraries of a process share this one connection.
#define _GNU_SOURCE
#include "bridge.h"

#include <errno.h>
#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "watch.h"

enum { BUFFER_BYTES = 1 << 16, STATUS_SIMULATOR_LOST = 3, ASKING_MICROS = 500, CALLBACK_THREAD = -1 };

// How many different calls may go without an answer, and how many in a row.
enum { MOST_ROUTINE = 32, MOST_UNANSWERED = 256 };

// In the order of Peer.Later.
enum later { ALL_WAIT, UNCHANGED, REPEATS_GO_AHEAD };

// In the order of Peer.Order.
enum kind {
  RETURN, READ, READ_THROUGH, READ_TEXT, WRITE, MOVE, KEEP, SHARE, CLOSE, UNSHARE, PRINT, PARK, CALL_BACK, KEEP_ASKING,
  WATCH, EXPECT, FORGET, QUIT
};

struct call {
  char name[64];
  word library, per_thread_stream, thread;
  word arguments[MOST_ARGUMENTS];
  // Return addresses from the innermost on, and then zeros.
  word callers[MOST_CALLERS];
  // A list of pointers, and how many of the bytes that they point to follow the call.
  word attached_from, attached_bytes;
  // Whether the caller has gone on as if the result were 0.
  word unanswered;
};

// The simulator will read through a list of pointers in every call with this name and first argument.
// Sending those bytes with the call saves a round trip.
enum { EXPECTATIONS = 251, MOST_EXPECTED = 64 };
struct expectation {
  char name[64];
  word library, first_argument, list_argument, count, sizes[MOST_EXPECTED];
};

struct order {
  word kind, address, bytes, source;
};

// A function of the program that a stream has reached, and the library that is told when it returns.
struct callback {
  word library, function, arguments[3];
  struct callback* next;
};

// One thread talks at a time, and the lock guards everything below.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int channel = -1;
static char incoming[BUFFER_BYTES], outgoing[BUFFER_BYTES];
static size_t incoming_start, incoming_end, outgoing_end;
static struct call* deferred;
static size_t deferred_count, deferred_room, deferred_sent;
static struct expectation expectations[EXPECTATIONS];
// The calls whose exact repeats are sent without waiting for an answer.
static struct call routine[MOST_ROUTINE];
static size_t routine_count, unanswered_count;
static word threads;
static __thread word thread;
static THREAD_LOCAL word known_callers[MOST_CALLERS], faulting_instruction;
THREAD_LOCAL int in_bridge;
static struct callback *first_callback, **last_callback = &first_callback;
static pthread_cond_t callback_added = PTHREAD_COND_INITIALIZER;
static int has_callback_thread;

static void quit(int status) {
  fflush(stdout);
  _exit(status);
}

static void fail(const char* why) {
  fprintf(stderr, "warpsim: %s, so %s ends here\n", why, program_invocation_short_name);
  quit(STATUS_SIMULATOR_LOST);
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void flush(void) {
  for (size_t done = 0; done < outgoing_end;) {
    ssize_t sent = send(channel, outgoing + done, outgoing_end - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) fail("the simulator has gone");
    if (sent > 0) done += sent;
  }
  outgoing_end = 0;
}

static void put(const void* from, size_t bytes) {
  for (size_t done = 0, run; done < bytes; done += run) {
    if (outgoing_end == BUFFER_BYTES) flush();
    run = least(bytes - done, BUFFER_BYTES - outgoing_end);
    memcpy(outgoing + outgoing_end, (const char*)from + done, run);
    outgoing_end += run;
  }
}

static void put_word(word value) { put(&value, sizeof value); }

static void take(void* to, size_t bytes) {
  for (size_t done = 0, run; done < bytes; done += run) {
    while (incoming_start == incoming_end) {
      flush();
      ssize_t received = recv(channel, incoming, BUFFER_BYTES, 0);
      if (received == 0 || (received < 0 && errno != EINTR)) fail("the simulator has gone");
      incoming_start = 0;
      incoming_end = received > 0 ? received : 0;
    }
    run = least(bytes - done, incoming_end - incoming_start);
    memcpy((char*)to + done, incoming + incoming_start, run);
    incoming_start += run;
  }
}

static void* take_new(size_t bytes) {
  void* copy = malloc(bytes + 1);
  if (!copy) fail("there is no memory left");
  take(copy, bytes);
  return copy;
}

// The memory has no name, so it cannot outlive the two processes. The simulator opens it in /proc.
static void share(size_t bytes) {
  int file = memfd_create("warpsim", MFD_CLOEXEC);
  void* address = MAP_FAILED;
  if (file >= 0 && ftruncate(file, bytes) == 0) {
    address = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  }
  put_word(address == MAP_FAILED ? 0 : (word)address);
  put_word(file);
}

// The bridge's own threads leave every signal but their own faults to the program's threads.
static void start_thread(void* (*run)(void*), word argument) {
  sigset_t blocked, before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  sigdelset(&blocked, SIGBUS);
  sigdelset(&blocked, SIGTRAP);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  pthread_t started;
  if (pthread_create(&started, NULL, run, (void*)argument) != 0) fail("no thread could be started");
  pthread_detach(started);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

// As with the driver, one thread runs all host functions, in the order in which they were reached.
static void* run_callbacks(void* unused) {
  thread = CALLBACK_THREAD;
  for (;;) {
    pthread_mutex_lock(&lock);
    while (!first_callback) pthread_cond_wait(&callback_added, &lock);
    struct callback* next = first_callback;
    if (!(first_callback = next->next)) last_callback = &first_callback;
    pthread_mutex_unlock(&lock);
    ((void (*)(word, word, word))next->function)(next->arguments[0], next->arguments[1], next->arguments[2]);
    warpsim_forward(next->library, 0, "callbackReturned", ARGUMENTS(0));
    free(next);
  }
}

static void add_callback(word library, word function) {
  struct callback* added = calloc(1, sizeof *added);
  if (!added) fail("there is no memory left");
  added->library = library;
  added->function = function;
  take(added->arguments, sizeof added->arguments);
  *last_callback = added;
  last_callback = &added->next;
  if (!has_callback_thread) start_thread(run_callbacks, 0);
  has_callback_thread = 1;
  pthread_cond_signal(&callback_added);
}

// The simulator reaches this process's memory only during a call. So while the device has work that
// waits, this thread keeps calling, and the program's own threads need not.
static void* keep_asking(void* library) {
  pthread_setname_np(pthread_self(), "warpsim");
  do {
    usleep(ASKING_MICROS);
  } while (warpsim_forward((word)library, 0, "idle", ARGUMENTS(0)));
  return NULL;
}

static void take_watched(word library, size_t count) {
  static struct watched ranges[MOST_WATCHED];
  take(ranges, count * sizeof *ranges);
  watch_replace(library, ranges, count);
}

static void expect(const struct order* order, const struct call* call) {
  struct expectation taken = {.library = call->library, .first_argument = order->source, .count = order->bytes};
  take(taken.sizes, taken.count * sizeof *taken.sizes);
  memcpy(taken.name, call->name, sizeof taken.name);
  while (taken.list_argument < MOST_ARGUMENTS && call->arguments[taken.list_argument] != order->address) taken.list_argument++;
  if (taken.list_argument < MOST_ARGUMENTS && call->arguments[0] == taken.first_argument) {
    expectations[taken.first_argument % EXPECTATIONS] = taken;
  }
}

static int is_routine(const struct call* call) {
  for (size_t i = 0; i < least(routine_count, MOST_ROUTINE); i++) {
    if (memcmp(&routine[i], call, sizeof *call) == 0) return 1;
  }
  return 0;
}

static void put_call(struct call* call) {
  const struct expectation* known = &expectations[call->arguments[0] % EXPECTATIONS];
  void** list = (void**)call->arguments[known->list_argument];
  int attaches = list && known->first_argument == call->arguments[0] && known->library == call->library &&
                 strcmp(known->name, call->name) == 0;
  size_t count = attaches ? known->count : 0;
  call->attached_from = attaches ? (word)list : 0;
  for (size_t i = 0; i < count; i++) call->attached_bytes += known->sizes[i];
  call->unanswered = unanswered_count < MOST_UNANSWERED && is_routine(call);
  unanswered_count = call->unanswered ? unanswered_count + 1 : 0;
  put(call, sizeof *call);
  for (size_t i = 0; i < count; i++) put(list[i], known->sizes[i]);
}

static void answered(const struct call* call, word later) {
  if (later == ALL_WAIT) routine_count = 0;
  if (later == REPEATS_GO_AHEAD && !is_routine(call)) routine[routine_count++ % MOST_ROUTINE] = *call;
}

static void obey(const struct order* order, const struct call* call) {
  word library = call->library;
  void* address = (void*)order->address;
  switch (order->kind) {
    case READ:
      put(address, order->bytes);
      break;
    case READ_THROUGH:
      put(*(void**)address, order->bytes);
      break;
    case READ_TEXT:
      put_word(strlen(address));
      put(address, strlen(address));
      break;
    case WRITE:
      take(address, order->bytes);
      break;
    case MOVE:
      memcpy(address, (void*)order->source, order->bytes);
      put_word(0);
      break;
    case KEEP:
      put_word((word)take_new(order->bytes));
      break;
    case SHARE:
      share(order->bytes);
      break;
    case CLOSE:
      close((int)order->address);
      break;
    case UNSHARE:
      // Java cannot unmap its view at once, so the pages are given back from here.
      madvise(address, order->bytes, MADV_REMOVE);
      munmap(address, order->bytes);
      break;
    case PRINT:
      address = take_new(order->bytes);
      fwrite(address, 1, order->bytes, stdout);
      free(address);
      break;
    case CALL_BACK:
      add_callback(library, order->address);
      break;
    case WATCH:
      take_watched(library, order->bytes);
      break;
    case EXPECT:
      expect(order, call);
      break;
    case FORGET:
      memset(expectations, 0, sizeof expectations);
      break;
    case KEEP_ASKING:
      start_thread(keep_asking, library);
      break;
    default:
      quit((int)order->address);
  }
}

static void enter(void) {
  in_bridge = 1;
  pthread_mutex_lock(&lock);
}

static void leave(void) {
  watch_resume();
  pthread_mutex_unlock(&lock);
  in_bridge = 0;
}

// Lets the other threads make their calls for a while, and then asks to go on with this one.
static void park(const struct call* call, word micros) {
  routine_count = 0;
  flush();
  leave();
  usleep(micros);
  enter();
  struct call resume = {.name = "resume", .thread = call->thread, .arguments = {syscall(SYS_gettid)}};
  put(&resume, sizeof resume);
}

static word exchange(struct call call) {
  put_call(&call);
  if (call.unanswered) {
    flush();
    return 0;
  }
  for (;;) {
    struct order order;
    take(&order, sizeof order);
    if (order.kind == RETURN) {
      answered(&call, order.bytes);
      return order.address;
    }
    if (order.kind == PARK) {
      park(&call, order.address);
    } else {
      obey(&order, &call);
    }
  }
}

static struct call new_call(word library, const char* name, const word arguments[MOST_ARGUMENTS]) {
  if (thread == 0) thread = ++threads;
  struct call call = {.library = library, .thread = thread};
  strncpy(call.name, name, sizeof call.name - 1);
  memcpy(call.arguments, arguments, sizeof call.arguments);
  return call;
}

static void open_channel(void) {
  const char* path = getenv("WARPSIM_SOCKET");
  if (!path) fail("WARPSIM_SOCKET was removed from the environment");
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, path, sizeof address.sun_path - 1);
  channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  while (connect(channel, (struct sockaddr*)&address, sizeof address) != 0) {
    if (errno != EINTR) fail("the simulator has gone");
  }
  exchange(new_call(0, "hello", ARGUMENTS(getpid())));
}

void warpsim_walk_from(word return_address, word callers[MOST_CALLERS]) {
  void* frames[MOST_CALLERS];
  int count = backtrace(frames, MOST_CALLERS), first = 0;
  while (first < count && (word)frames[first] != return_address) first++;
  for (int i = 0; i < MOST_CALLERS; i++) callers[i] = first + i < count ? (word)frames[first + i] : 0;
  callers[0] = return_address;
}

void warpsim_called_from(const word callers[MOST_CALLERS]) { memcpy(known_callers, callers, sizeof known_callers); }

void warpsim_faulted_at(word instruction) { faulting_instruction = instruction; }

// A walk of the stack takes microseconds, so the calls that only ask or wait go without.
static void find_callers(const char* name, word callers[MOST_CALLERS]) {
  static const char* const placeless[] = {"Get", "Peek", "Query", "Synchronize", "Event", "idle", "callback"};
  if (known_callers[0]) {
    memcpy(callers, known_callers, sizeof known_callers);
    known_callers[0] = 0;
    return;
  }
  for (size_t i = 0; i < sizeof placeless / sizeof *placeless; i++) {
    if (strstr(name, placeless[i])) return;
  }
  void* frames[MOST_CALLERS];
  for (int i = backtrace(frames, MOST_CALLERS) - 1; i >= 0; i--) {
    callers[i] = (word)frames[i] + ((word)frames[i] == faulting_instruction);
  }
  faulting_instruction = 0;
}

word warpsim_forward(word library, word per_thread_stream, const char* name,
                     const word arguments[MOST_ARGUMENTS]) {
  int callers_errno = errno, cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  word callers[MOST_CALLERS] = {0};
  find_callers(name, callers);
  enter();
  if (channel < 0) open_channel();
  while (deferred_sent < deferred_count) exchange(deferred[deferred_sent++]);
  struct call call = new_call(library, name, arguments);
  call.per_thread_stream = per_thread_stream;
  memcpy(call.callers, callers, sizeof callers);
  word result = exchange(call);
  leave();
  pthread_setcancelstate(cancel_state, NULL);
  errno = callers_errno;
  return result;
}

void warpsim_defer(word library, const char* name, const word arguments[MOST_ARGUMENTS]) {
  pthread_mutex_lock(&lock);
  if (deferred_count == deferred_room) {
    deferred_room = 2 * deferred_room + 64;
    deferred = realloc(deferred, deferred_room * sizeof *deferred);
    if (!deferred) fail("there is no memory left");
  }
  deferred[deferred_count++] = new_call(library, name, arguments);
  pthread_mutex_unlock(&lock);
}

int warpsim_connected(void) { return __atomic_load_n(&channel, __ATOMIC_RELAXED) >= 0; }

static void before_fork(void) { pthread_mutex_lock(&lock); }

static void after_fork_in_parent(void) { pthread_mutex_unlock(&lock); }

// A child gets a device of its own, if it asks for one.
static void after_fork_in_child(void) {
  if (channel >= 0) close(channel);
  channel = -1;
  deferred_sent = 0;
  watch_forget();
  has_callback_thread = 0;
  first_callback = NULL;
  last_callback = &first_callback;
  callback_added = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
  pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(before_fork, after_fork_in_parent, after_fork_in_child);
}
