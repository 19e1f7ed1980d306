import { useState } from 'react';
import { formatCount } from '../../shared/text.ts';
import type { ImagePart } from '../../shared/trace/message.ts';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import './image.css';

/** SVG is left out, because it is markup. */
const RASTER_TYPE = /^image\/(png|jpe?g|gif|webp|avif|bmp)$/i;

export function Image({ part: { mimeType, data } }: { part: ImagePart }) {
  const [enlarged, setEnlarged] = useState(false);
  const [broken, setBroken] = useState(false);
  const about = `${mimeType}, ${formatCount(data.length)} characters of base64`;
  if (broken || !RASTER_TYPE.test(mimeType)) {
    const why = broken ? 'its data cannot be read' : 'only raster types are drawn';
    return (
      <p className="absent verbatim">
        An image ({about}) is not shown: {why}.
      </p>
    );
  }
  const source = `data:${mimeType};base64,${data}`;
  const close = () => setEnlarged(false);
  return (
    <>
      <button
        type="button"
        className="thumbnail"
        aria-label="Enlarge image"
        onClick={() => setEnlarged(true)}
      >
        <img src={source} alt={about} onError={() => setBroken(true)} />
      </button>
      {enlarged && (
        <Dialog
          title="Image"
          description={about}
          size="wide"
          onClose={close}
          footer={<Button onClick={close}>Close</Button>}
        >
          <img className="enlarged-image" src={source} alt={about} />
        </Dialog>
      )}
    </>
  );
}
