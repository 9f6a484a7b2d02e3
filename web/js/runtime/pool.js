// The workers that share out one stage's blocks. They hold only the stage's task and its current blocks.

import { Refused } from "./site.js";
import { Thread } from "./spawn.js";

/** @import { Bytes } from "./messages.js" */
/** @import { Program } from "./spawn.js" */
/** @typedef {{ bytes: Bytes, resolve: (output: Bytes) => void, reject: (reason: Refused) => void }} Block */
/** @typedef {{ owner: number, loader: number, task: Bytes }} Stage */
/** @typedef {{ thread: Thread, stage?: Stage, blocks: Block[] }} Member */

/** A worker is sent its next block while it works on one, so that it never waits for the page's thread. */
const BLOCKS_PER_WORKER = 2;

const cancelled = () => new Refused("The analysis was cancelled.", "Run it again when you are ready.");

export class Pool {
  #program;
  #size = 0;
  /** @type {Member[]} */
  #members = [];
  /** @type {Block[]} */
  #waiting = [];
  /** @type {Stage | undefined} */
  #stage;

  /** @param {Program} program */
  constructor(program) {
    this.#program = program;
  }

  /** Starts or stops workers until there are `size`. @param {number} size */
  resize(size) {
    this.#size = size;
    const idle = this.#members.filter((member) => member.blocks.length === 0);
    for (const member of idle.slice(0, Math.max(0, this.#members.length - size))) this.#remove(member, cancelled());
    while (this.#members.length < size) {
      /** @type {Member} */
      const member = {
        blocks: [],
        thread: new Thread(
          this.#program,
          (message) => {
            if (message.type === "output") member.blocks.shift()?.resolve(message.bytes);
            this.#dispatch();
          },
          (reason) => {
            this.#remove(member, reason);
            this.#dispatch();
          },
        ),
      };
      this.#members.push(member);
    }
  }

  /** Takes blocks for this stage from now on; with none, refuses them. @param {Stage | undefined} stage */
  begin(stage) {
    this.#stage = stage;
  }

  /** @param {Bytes} bytes @returns {Promise<Bytes>} */
  submit(bytes) {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ bytes, resolve, reject });
      this.#dispatch();
    });
  }

  /** Drops whatever is left of a call's work, stopping the workers that are at it. @param {number} owner */
  release(owner) {
    for (const member of this.#members.filter(({ stage, blocks }) => stage?.owner === owner && blocks.length > 0)) {
      this.#remove(member, cancelled());
    }
    if (this.#stage?.owner !== owner) return;
    this.#stage = undefined;
    this.#dispatch();
  }

  #dispatch() {
    const stage = this.#stage;
    if (!stage) {
      for (const block of this.#waiting.splice(0)) block.reject(cancelled());
      return;
    }
    if (this.#waiting.length > 0) this.resize(this.#size);
    for (let held = 0; held < BLOCKS_PER_WORKER; held++) {
      for (const member of this.#members.filter(({ blocks }) => blocks.length === held)) {
        const block = this.#waiting.shift();
        if (!block) return;
        if (member.stage !== stage) member.thread.send({ type: "stage", loader: stage.loader, task: stage.task });
        member.stage = stage;
        member.blocks.push(block);
        member.thread.send({ type: "block", bytes: block.bytes }, block.bytes);
      }
    }
  }

  /** @param {Member} member @param {Refused} reason */
  #remove(member, reason) {
    member.thread.stop();
    this.#members = this.#members.filter((other) => other !== member);
    for (const block of member.blocks) block.reject(reason);
  }
}
