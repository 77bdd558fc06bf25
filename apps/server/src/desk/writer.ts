import { Injectable } from '@nestjs/common';
import { type Command, CommandBus } from '@nestjs/cqrs';
import { Directory } from '#directory';
import { ConflictError } from '#kernel';
import { Corrections, Desk } from '#support';

/** For commands that change what public pages show: the writer sees its own write, or what refused it. */
@Injectable()
export class Writer {
  constructor(
    private readonly commands: CommandBus,
    private readonly directory: Directory,
    private readonly desk: Desk,
    private readonly corrections: Corrections,
  ) {}

  async execute<Result>(command: Command<Result>): Promise<Result> {
    const result = await this.commands.execute(command).catch(async (error: unknown) => {
      if (error instanceof ConflictError) await this.catchUp();
      throw error;
    });
    await this.catchUp();
    return result;
  }

  private async catchUp(): Promise<void> {
    await Promise.all([this.directory, this.desk, this.corrections].map((model) => model.catchUp()));
  }
}
