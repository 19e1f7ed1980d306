export function SuitesPage() {
  return null;
}
