export function TrialList() {
  return null;
}
