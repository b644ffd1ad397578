// Written by `rhachet init --hooks`. Commit this file, and change hooks in a role, not here.
// It passes opencode's events to rhachet's dispatcher, which runs the hooks listed at the end.
import { spawn } from "node:child_process"
import { existsSync } from "node:fs"
import { dirname, join } from "node:path"

const LAUNCHER = ".agent/bin/rhachet"

type Answer = { block?: string; context?: string; args?: object; notice?: string }
type Session = {
  directory: string
  child: Promise<boolean>
  source: string
  boot?: Promise<Answer>
  turn?: { agent?: string; model?: object }
  latest?: object
  interrupted?: boolean
  ended?: boolean
}

// A continuation under `opencode run` calls `server` again, and both copies get each event.
const sessions = new Map<string, Session>()
const contexts = new Map<string, string>()
const pending = new Set<Promise<unknown>>()
const shown = new Set<string>()
let closing = 0

function track(work: Promise<unknown>) {
  const done = work.catch(() => {}).then(() => pending.delete(done))
  pending.add(done)
}

function findRoot(folder: string): string | undefined {
  if (existsSync(join(folder, LAUNCHER))) return folder
  return dirname(folder) === folder ? undefined : findRoot(dirname(folder))
}

function dispatch(directory: string, input: string): Promise<Answer> {
  const root = findRoot(directory)
  if (!root) return Promise.resolve({ notice: `${LAUNCHER} is missing, so hooks are off` })
  return new Promise((resolve) => {
    const child = spawn("/bin/sh", [LAUNCHER, "dispatch", "-"], { cwd: root })
    const out: Buffer[] = []
    const err: Buffer[] = []
    child.stdout.on("data", (chunk) => out.push(chunk))
    child.stderr.on("data", (chunk) => err.push(chunk))
    child.stdin.on("error", () => {})
    child.on("error", (error) => resolve({ notice: `hooks are off: ${error.message}` }))
    child.on("close", () => {
      try {
        resolve(JSON.parse(Buffer.concat(out).toString()))
      } catch {
        resolve({ notice: Buffer.concat(err).toString().trim() || "the dispatcher gave no answer" })
      }
    })
    child.stdin.end(input)
  })
}

async function server({ client, directory }: any) {
  let servers: string[] = []

  function tell(message: string) {
    const toast = { title: "rhachet", message, variant: "warning" }
    client.tui.showToast({ body: toast }).catch(() => {})
    // `run` has no toasts, and stderr would garble the full-screen interface.
    const headless = process.argv.includes("run") || !process.stderr.isTTY
    if (headless && !shown.has(message)) console.error(`rhachet: ${message}`)
    shown.add(message)
  }

  async function fire(event: string, sessionID: string, fields: any = {}): Promise<Answer> {
    const pattern = (manifest.triggers as Record<string, string>)[event]
    if (!pattern || !new RegExp(pattern).test(fields.tool ?? "")) return {}
    const hooks = manifest.hooks.filter((hook) => event.startsWith(hook.event))
    const lines = [{ ...manifest, hooks }, { event, sessionID, directory, servers, ...fields }]
    const answer = await dispatch(directory, lines.map((line) => JSON.stringify(line)).join("\n"))
    if (answer.notice) tell(answer.notice)
    return answer
  }

  function session(id: string, created?: { parentID?: string }): Session {
    if (!sessions.has(id)) {
      const info = created
        ? Promise.resolve(created)
        : client.session.get({ path: { id } }).then((got: any) => got.data, () => undefined)
      const child = info.then((found: any) => Boolean(found?.parentID))
      sessions.set(id, { directory, child, source: created ? "startup" : "resume" })
    }
    return sessions.get(id)!
  }

  // Event handlers are not awaited, so whatever needs the boot text waits for this promise.
  function boot(id: string): Promise<Answer> {
    const state = session(id)
    const source = state.source
    return (state.boot ??= state.child.then((is) => (is ? {} : fire("onBoot", id, { source }))))
  }

  // Idle also follows an abort, an error or a manual compaction, none of which ends a turn.
  async function stop(id: string) {
    const state = session(id)
    const turn = state.turn
    state.turn = undefined
    if (!turn || state.interrupted) return
    const { block } = await fire("onStop", id)
    if (!block || state.latest !== turn) return // a newer prompt has its own stop
    const parts = [{ type: "text", text: block }]
    await client.session.prompt({ path: { id }, body: { ...turn, parts } })
    await stop(id)
  }

  async function end(id: string, reason: string) {
    const state = sessions.get(id)
    if (!state || state.ended) return
    state.ended = true
    if (!(await state.child)) await fire("onExit", id, { reason })
    sessions.delete(id)
  }

  function takeContext(callID: string) {
    const context = contexts.get(callID)
    contexts.delete(callID)
    return context
  }

  return {
    config: async (config: any) => {
      servers = Object.keys(config.mcp ?? {})
    },

    event: async ({ event: { type, properties } }: any) => {
      const id = properties?.sessionID ?? properties?.info?.id
      const state = sessions.get(id)
      if (type === "session.created") {
        session(id, properties.info)
        track(boot(id))
      } else if (type === "session.compacted") {
        Object.assign(session(id), { source: "compact", boot: undefined })
      } else if (type === "session.deleted") {
        track(end(id, "clear"))
      } else if (type === "permission.asked" && closing) {
        // In a continuation that `run` no longer watches, nobody would answer.
        const path = { id, permissionID: properties.id }
        track(client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } }))
      } else if (state && (type === "session.error" || properties.reply === "reject")) {
        state.interrupted = true
      } else if (state && type === "session.idle") {
        track(stop(id))
      }
    },

    "chat.message": async ({ sessionID }: any, { message, parts }: any) => {
      const state = session(sessionID)
      if (await state.child) return
      await boot(sessionID)
      const typed = parts.filter((part: any) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part: any) => part.text).join("\n")
      const { block, context } = await fire("onTalk", sessionID, { prompt })
      if (block) {
        tell(block)
        throw new Error(block)
      }
      state.turn = state.latest = { agent: message.agent, model: message.model }
      if (!context) return
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}r`
      parts.push({ id, sessionID, messageID: message.id, type: "text", text: context, synthetic: true })
    },

    "experimental.chat.system.transform": async ({ sessionID }: any, { system }: any) => {
      if (!sessionID) return
      session(sessionID).interrupted = false
      const { context } = await boot(sessionID)
      if (context) system[0] = `${system[0] ?? ""}\n\n${context}`
    },

    "tool.execute.before": async ({ tool, sessionID, callID }: any, { args }: any) => {
      const answer = await fire("onTool.before", sessionID, { tool, callID, args })
      if (answer.block) throw new Error(answer.block)
      if (answer.context) contexts.set(callID, answer.context)
      if (!answer.args) return
      for (const key of Object.keys(args)) delete args[key] // opencode ignores a new object
      Object.assign(args, answer.args)
    },

    "tool.execute.after": async ({ tool, sessionID, callID, args }: any, result: any) => {
      const answer = await fire("onTool.after", sessionID, { tool, callID, args, result })
      const text = [takeContext(callID), answer.context].filter(Boolean).join("\n\n")
      if (!text || !result) return
      if (Array.isArray(result.content)) result.content.push({ type: "text", text })
      else result.output += `\n\n${text}`
    },

    // A tool that fails fires no after event, so its kept context goes with its error.
    "experimental.chat.messages.transform": async (_: unknown, { messages }: any) => {
      for (const part of contexts.size ? messages.flatMap((each: any) => each.parts) : []) {
        if (part.state?.status !== "error" || !contexts.has(part.callID)) continue
        part.state.error += `\n\n${takeContext(part.callID)}`
      }
    },

    "experimental.session.compacting": async ({ sessionID }: any) => {
      if (await session(sessionID).child) return
      await fire("onCompact", sessionID, { trigger: session(sessionID).turn ? "auto" : "manual" })
    },

    // `run` exits just after idle, unless this holds it.
    dispose: async () => {
      closing++
      while (pending.size) await Promise.all(pending)
      closing--
      const own = [...sessions].filter(([, state]) => state.directory === directory)
      await Promise.all(own.map(([id]) => end(id, "other")))
    },
  }
}

// biome-ignore format: rhachet reads this list as JSON
// prettier-ignore
const manifest = {}

// opencode skips a file that exports anything but functions, unless the default has this shape.
export default { id: "rhachet-hooks", server, hooks: manifest.hooks }
