/** Without a share, the bar shows work of unknown length. */
export const Progress = ({ label, share }: { label: string; share?: number }) => {
  const percent = share === undefined ? undefined : Math.min(Math.floor(share * 100), 100);
  return (
    <div className="space-y-1.5">
      <p className="flex justify-between text-[13px]">
        {label} <span className="text-muted tabular-nums">{percent !== undefined && `${percent}%`}</span>
      </p>
      <div
        role="progressbar"
        aria-label={label}
        aria-valuenow={percent}
        className="h-1.5 overflow-hidden rounded-full bg-subtle"
      >
        <div
          className={`h-full bg-accent transition-[width] ${percent === undefined ? 'motion-safe:animate-pulse' : ''}`}
          style={{ width: `${percent ?? 100}%` }}
        />
      </div>
    </div>
  );
};
