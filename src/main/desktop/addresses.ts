export function isOwnPage(url: string, origin: string): boolean {
  return url.startsWith(`${origin}/`);
}

/** Other schemes can start programs, so only the web goes to the system. */
export function isWebLink(url: unknown, origin: string): url is string {
  return typeof url === 'string' && /^https?:\/\//.test(url) && !isOwnPage(url, origin);
}
