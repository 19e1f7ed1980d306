export function TrialsPage() {
  return null;
}
