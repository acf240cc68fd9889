import { connect, type Socket } from 'node:net';

const LONGEST_SOCKET_PATH = 107;

/** gnatprove's why3server, which runs the provers of all its gnatwhy3 processes. */
export class ProverServer {
  private socket: Socket | undefined;
  private size: number | undefined;

  /** A server that cannot be reached keeps the size that gnatprove gave it. */
  reach(path: string): void {
    if (Buffer.byteLength(path) <= LONGEST_SOCKET_PATH) this.socket ??= connect(path).on('error', () => undefined);
  }

  /** Sets how many provers run at once. */
  resize(size: number): void {
    if (!this.socket || size === this.size) return;
    this.size = size;
    this.socket.write(`parallel;${size}\n`);
  }

  close(): void {
    this.socket?.destroy();
  }
}
