declare const console: { warn(text: string): void };
