export function List({ items, className }: { items: string[]; className?: string }) {
  return (
    items.length > 0 && (
      <ul className={className}>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    )
  );
}
