import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";

interface Props {
  icon: LucideIcon;
  title: string;
  /** Advice on what the user can do next. */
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
