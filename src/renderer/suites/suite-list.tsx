export function SuiteList() {
  return null;
}
