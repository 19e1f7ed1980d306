import {
  type BrowserWindow,
  clipboard,
  type ContextMenuParams,
  Menu,
  type MenuItemConstructorOptions as Item,
} from 'electron';

function itemsFor({ webContents }: BrowserWindow, target: ContextMenuParams): Item[] {
  const { isEditable, editFlags, selectionText, linkURL, mediaType, x, y } = target;
  if (isEditable) {
    return [
      { role: 'cut', enabled: editFlags.canCut },
      { role: 'copy', enabled: editFlags.canCopy },
      { role: 'paste', enabled: editFlags.canPaste },
      { type: 'separator' },
      { role: 'selectAll' },
    ];
  }
  const items: Item[] = [];
  if (selectionText) items.push({ role: 'copy' });
  if (linkURL) items.push({ label: 'Copy Link', click: () => void clipboard.writeText(linkURL) });
  if (mediaType === 'image') {
    items.push({ label: 'Copy Image', click: () => webContents.copyImageAt(x, y) });
  }
  return items;
}

/** Electron has none of its own. The code editor shows its own, and then this is not asked for. */
export function offerContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, target) => {
    const items = itemsFor(window, target);
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
}
