// The server's news of changed runs.
import { useEffect, useState } from 'preact/hooks';
import { apiUrl } from './api.js';

/** No list of runs means that anything may have changed. */
type Listener = (runs?: string[]) => void;

const listeners = new Set<Listener>();

export function onChange(listener: Listener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** A hidden tab lets go of its stream, because a browser allows only six connections to a server. */
export function useLive(): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let source: EventSource | undefined;
    let missedSome = false;
    const tell = (runs?: string[]): void => {
      for (const listener of listeners) listener(runs);
    };
    function connect(): void {
      source?.close();
      if (document.hidden) return;
      source = new EventSource(apiUrl('events', {}));
      source.onmessage = ({ data }) => tell(JSON.parse(data));
      source.onerror = () => setConnected(false);
      source.onopen = () => {
        setConnected(true);
        if (missedSome) tell();
        missedSome = true;
      };
    }
    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      source?.close();
    };
  }, []);
  return connected;
}
