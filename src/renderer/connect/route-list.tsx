import { navigate, useView } from '../state/view.ts';
import { shortTime } from '../traces/when.ts';
import { SidebarRow } from '../ui/sidebar-row.tsx';
import { StatusIcon } from '../ui/step-icons.tsx';
import { ROUTES, useArrival, type RouteId } from './routes.ts';

function RouteRow({ route }: { route: RouteId }) {
  const { label, icon: Icon } = ROUTES[route];
  const isOpen = useView((view) => view.route === route);
  const arrival = useArrival(route);
  return (
    <li>
      <SidebarRow
        icon={<Icon aria-hidden />}
        title={label}
        details={
          arrival ? (
            <>
              <StatusIcon status="ok" />
              Received {shortTime({ ...arrival, startedAt: null })}
            </>
          ) : (
            'Nothing yet'
          )
        }
        isOpen={isOpen}
        onOpen={() => navigate({ page: 'connect', route })}
      />
    </li>
  );
}

export function RouteList() {
  return (
    <div className="sidebar-list">
      <ul aria-label="Routes">
        {(Object.keys(ROUTES) as RouteId[]).map((route) => (
          <RouteRow key={route} route={route} />
        ))}
      </ul>
    </div>
  );
}
