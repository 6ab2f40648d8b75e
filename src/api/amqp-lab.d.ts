/** A scenario as it runs. Its time is virtual, and passes only in `step`. */
export class Simulation {
  /**
   * Declares the topology and connects the clients.
   * @param scenario The name of a pattern, or a scenario as an object or as JSON text.
   */
  constructor(scenario: Pattern | Scenario | (string & {}), options?: Options);

  /** Has a producer publish the message, or else its next sample. Returns the message's number. */
  send(producer: string, message?: Message): number;

  /** Runs to the next fact, tells the listeners, and returns it. At rest it returns `undefined`. */
  step(): Fact | undefined;

  /** A copy of the counters as they are now. */
  state(): State;

  /** Calls the listener with each fact from now on, until the returned function is called. */
  listen(listener: (fact: Fact) => void): () => void;

  /** Releases its memory now, and drops its listeners. From then on, every call but `free` throws. */
  free(): void;

  /** The same as `free`, for `using`. */
  [Symbol.dispose](): void;
}

// So that these types need no `esnext.disposable` in a program's `lib`.
declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

export type Pattern = "simple" | "work" | "pubsub" | "routing" | "topic" | "rpc";

export interface Options {
  /** Of sentences and errors. The default is English. */
  language?: "en" | "zh";
  /** The version of RabbitMQ, in place of the scenario's own. */
  rabbitmq?: "4.2" | "4.3";
}

/** A later release may add fields, and may give a kind of its own to what is `other` today. */
export type Fact = {
  /** Milliseconds since the start. */
  time: number;
  /** What happened and why. The wording may change. */
  text: string;
  /** The numbers of the messages that it is about. */
  messages: number[];
} & (
  | { kind: "sent"; client: string }
  | { kind: "routed" | "unroutable" | "delay_ended"; vhost: string; exchange: string; routing_key: string; body: string; queues: string[] }
  | { kind: "delayed"; vhost: string; exchange: string; delay_ms: number }
  | { kind: "enqueued" | "discarded" | "truncated"; vhost: string; queue: string }
  | { kind: "delivered"; vhost: string; queue: string; client: string; redelivered: boolean; offset?: number }
  | { kind: "acked" | "requeued" | "not_taken_back"; vhost: string; queue: string; client: string }
  | { kind: "retry_delayed"; vhost: string; queue: string; delay_ms: number }
  | { kind: "retry_due" | "dead_letter_confirmed"; vhost: string; queue: string }
  | { kind: "dead_letter_tried"; vhost: string; queue: string; queues: string[] }
  | { kind: "timed_out"; client: string; waiting_for: "ack" | "heartbeat" }
  | { kind: "error"; code: number; reply_text: string }
  | { kind: "other" }
);

export interface State {
  time: number;
  /** Those of the scenario that the broker has now. */
  queues: { vhost: string; name: string; ready: number; unacked: number; withheld: number }[];
  clients: { name: string; role: "producer" | "consumer"; connected: boolean; sent: number; received: number }[];
}

export interface Message {
  routing_key?: string;
  body?: string;
  properties?: {
    content_type?: string;
    content_encoding?: string;
    headers?: Table;
    delivery_mode?: number;
    priority?: number;
    correlation_id?: string;
    reply_to?: string;
    /** Milliseconds, as text. */
    expiration?: string;
    message_id?: string;
    /** Seconds. */
    timestamp?: number;
    type?: string;
    user_id?: string;
    app_id?: string;
    cluster_id?: string;
  };
}

/** Headers or arguments. A timestamp is `{ $timestamp: seconds }`. */
export type Table = { [name: string]: Value };
type Value = null | boolean | number | string | Value[] | Table;

/** A scenario file. docs/scenarios.md says what each field means. */
export interface Scenario {
  version: 1;
  /** The version of RabbitMQ that it runs on. Without it, 4.2. */
  rabbitmq?: "4.2" | "4.3";
  network_delay_ms?: number;
  seed?: number;
  memory_limit_messages?: number;
  exchanges?: Exchange[];
  queues?: Queue[];
  bindings?: Binding[];
  producers?: Producer[];
  consumers?: Consumer[];
  vhosts?: { name: string; description?: string; tags?: string[]; default_queue_type?: string; limits?: Limits }[];
  users?: User[];
  policies?: Policy[];
  inert_policy_keys?: string[];
  /** The sandbox writes these, and a run ignores them. */
  fragment?: boolean;
  positions?: object[];
  exact_positions?: boolean;
  notes?: { text: string | { en: string; zh: string }; x: number; y: number }[];
  import_report?: object[];
}

interface Declared {
  name: string;
  vhost?: string;
  durable?: boolean;
  auto_delete?: boolean;
  arguments?: Table;
}

interface Exchange extends Declared {
  type: "direct" | "fanout" | "topic" | "headers" | "x-consistent-hash" | "x-modulus-hash" | "x-delayed-message" | "unknown";
  unknown_type?: string;
  internal?: boolean;
}

interface Queue extends Declared {
  exclusive_to?: string;
  server_named?: boolean;
}

interface Binding {
  vhost?: string;
  source: string;
  destination: string;
  destination_type?: "queue" | "exchange";
  routing_key?: string;
  arguments?: Table;
}

interface Client {
  name: string;
  login?: { vhost?: string; user?: string; connection?: string; declares?: boolean; heartbeat_s?: number };
}

interface Producer extends Client {
  exchange?: string;
  mandatory?: boolean;
  confirms?: boolean;
  transactions?: "off" | "each_batch" | "by_hand";
  samples?: Message[];
  batch?: number;
  rate?: { every_ms: number; random?: boolean; batches?: number };
  calls?: { timeout_ms: number; reply_queue?: string };
}

type Answer = "ack" | "requeue" | "reject" | "never" | "ask";

interface Limits {
  "max-connections"?: number;
  "max-queues"?: number;
}

interface Consumer extends Client {
  queues: string[];
  prefetch?: number;
  global_prefetch?: boolean;
  auto_ack?: boolean;
  exclusive?: boolean;
  priority?: number;
  stream_offset?: string | number | { $timestamp: number };
  work_ms?: number;
  blocks_connection?: boolean;
  consumer_timeout_ms?: number;
  answer?: Answer;
  rules?: { answer: Answer; key?: string; percent?: number; attempts?: number }[];
  requeues_with?: "nack" | "reject";
  replies?: boolean;
  forward?: { exchange?: string; routing_key?: string };
  connected?: boolean;
}

interface User {
  name: string;
  tags?: string[];
  permissions?: { vhost?: string; configure: string; write: string; read: string }[];
  topic_permissions?: { vhost?: string; exchange: string; write: string; read: string }[];
}

interface Policy {
  name: string;
  vhost?: string;
  pattern: string;
  definition: Table;
  apply_to?: "all" | "exchanges" | "queues" | "classic_queues" | "quorum_queues" | "streams";
  priority?: number;
  tier?: "user" | "operator";
}

// Without this, the names that lack `export` would be exported too.
export {};
