import { Console } from "node:console";

// stdout carries the protocol, and the Minecraft libraries log to it freely.
globalThis.console = new Console(process.stderr);
