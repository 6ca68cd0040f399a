import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";

interface Props {
  icon: LucideIcon;
  title: string;
  /** What to do about it. */
  children: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: Props): VNode {
  return (
    <div class="empty">
      <Icon size={28} strokeWidth={1.5} />
      <h2>{title}</h2>
      <p>{children}</p>
    </div>
  );
}
