interface NamedFile {
  name: string;
  path: string;
}

const endOf = (path: string, parts: number) => path.split(/[/\\]/).slice(-parts).join('/');

/** Files of one name are told apart by the shortest end of their paths that differs. */
export function distinctName({ name, path }: NamedFile, all: readonly NamedFile[]): string {
  const namesakes = all.filter((other) => other.name === name && other.path !== path);
  if (namesakes.length === 0) return name;
  const ends = path.split(/[/\\]/).map((_part, index) => endOf(path, index + 1));
  const own = ends.find((end, index) =>
    namesakes.every((other) => endOf(other.path, index + 1) !== end),
  );
  return `${name} (${own ?? path})`;
}
