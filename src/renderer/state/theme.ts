import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Theme = 'light' | 'dark';
export type ThemeChoice = Theme | 'system';

const systemDark = matchMedia('(prefers-color-scheme: dark)');

export const useThemeChoice = create(
  persist<{ choice: ThemeChoice }>(() => ({ choice: 'system' }), { name: 'loopscope.theme' }),
);

const useAppliedTheme = create<{ theme: Theme }>(() => ({ theme: 'light' }));

function applyTheme(): void {
  const { choice } = useThemeChoice.getState();
  const system = systemDark.matches ? 'dark' : 'light';
  const theme = choice === 'system' ? system : choice;
  document.documentElement.dataset.theme = theme;
  useAppliedTheme.setState({ theme });
}

export function followTheme(): void {
  applyTheme();
  systemDark.addEventListener('change', applyTheme);
  useThemeChoice.subscribe(applyTheme);
}

export function useTheme(): Theme {
  return useAppliedTheme((state) => state.theme);
}

/** The present value of a colour in `theme.css`, for what CSS does not paint. */
export function themeColor(variable: `--${string}`): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(variable).trim();
  // The minifier shortens #ffffff to #fff, which Monaco refuses.
  return value.replace(/^#(.)(.)(.)$/, '#$1$1$2$2$3$3');
}
