export function ToolList() {
  return null;
}
