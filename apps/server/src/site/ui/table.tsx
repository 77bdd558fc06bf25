import type { ComponentChildren, VNode } from 'preact';

interface TableProps {
  /** Names the table for screen readers. */
  label: string;
  columns: readonly string[];
  /** The `<tr>` rows. */
  children: ComponentChildren;
}

/** A table that scrolls sideways on a phone, by keyboard too. */
export function Table({ label, columns, children }: TableProps): VNode {
  return (
    <div class="scroll" role="group" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col">{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}
