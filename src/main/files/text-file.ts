import { isUtf8 } from 'node:buffer';
import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { chmod, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { InputError, messageOf } from '../../shared/errors.ts';

export const MEGABYTE = 1024 * 1024;

const FILE_PROBLEMS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'part of the path is not a folder',
  EEXIST: 'a file is in the way',
  EACCES: 'permission was denied',
  EPERM: 'permission was denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be larger than this disk allows',
  EIO: 'the disk reported an error',
};

export function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function fileProblem(verb: string, path: string, error: unknown): InputError {
  return new InputError(
    `Cannot ${verb} ${path}: ${FILE_PROBLEMS[errorCode(error)] ?? messageOf(error)}.`,
  );
}

export function utf16Order([first, second]: Uint8Array): 'utf-16le' | 'utf-16be' | null {
  // Without a byte order mark, the zero half of an ASCII first character gives UTF-16 away.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return null;
}

/** Reads UTF-8 and UTF-16, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const utf16 = utf16Order(bytes);
  const text = new TextDecoder(utf16 ?? 'utf-8').decode(bytes);
  if (utf16 || isUtf8(bytes)) return text;
  const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
  throw new InputError(`${name} is not UTF-8 or UTF-16 text (line ${line}). Save it as UTF-8.`);
}

export function refuseOversized(size: number, maxBytes: number, name: string): void {
  if (size > maxBytes) {
    throw new InputError(`${name} is larger than the limit of ${maxBytes / MEGABYTE} MB.`);
  }
}

export async function readBytes(path: string, maxBytes: number): Promise<Uint8Array> {
  try {
    refuseOversized((await stat(path)).size, maxBytes, path);
    // A pipe or a device has no size, so the read is bounded too.
    const bytes = Buffer.concat(
      await Array.fromAsync<Buffer>(createReadStream(path, { end: maxBytes })),
    );
    refuseOversized(bytes.length, maxBytes, path);
    return bytes;
  } catch (error) {
    throw error instanceof InputError ? error : fileProblem('read', path, error);
  }
}

/** Replaces the file in one step, so that a crash leaves the old text or the new, never half. */
export async function writeTextFile(
  path: string,
  text: string | Uint8Array,
  newFileMode = 0o666,
): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => null);
  const draft = `${target}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    if (existing && !existing.isFile()) return await writeFile(target, text);
    // Unflushed, the new name could reach the disk before the text does.
    await writeFile(draft, text, { mode: existing?.mode ?? newFileMode, flush: true });
    // The umask has narrowed it. Some file systems have no modes to set.
    if (existing) await chmod(draft, existing.mode).catch(() => undefined);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw fileProblem('write', path, error);
  }
}

export async function readTextFile(path: string, maxBytes: number): Promise<string> {
  return decodeText(await readBytes(path, maxBytes), path);
}
